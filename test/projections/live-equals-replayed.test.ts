import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cachedSession, loadDecisions } from '../../src/store/cache/sessions.js';
import { currentSnapshot } from '../../src/store/cache/snapshot-cache.js';
import { inspectLedger } from '../../src/store/replay.js';
import { EXAMPLES, exampleRepo, fakeClock, untilTold } from '../support/examples.js';

const ANSWERS = ['Yes', 'No', 'Always', 'Never', '?', 'something else'];
const asStored = (value) => JSON.parse(JSON.stringify(value));
const pick = (list, n) => list[n % list.length];
const pending = (n) => ({ tool_name: 'Read', tool_input: { file_path: 'auth/utils.py' }, tool_use_id: `c${n % 3}` });

const MOVES = {
  example: ({ session, n }) => untilTold(session, pick(Object.values(EXAMPLES), n)),
  answered: ({ session, n }) => untilTold(session) && session.ask(pick(ANSWERS, n)),
  accepted: ({ session }) => untilTold(session) && session.delegate(session.ask('Yes').context),
  call: ({ session, n }) => pick(Object.values(EXAMPLES).flat(), n)(session),
  answer: ({ session, n }) => session.ask(pick(ANSWERS, n)),
  delegate: ({ session }) => session.delegate('', (agent) => agent.read('auth/utils.py')),
  half: ({ session, n }) => session.send(pick(['PreToolUse', 'PostToolUse'], n), pending(n)),
  boundary: ({ session, n }) => session.send(pick(['UserPromptSubmit', 'Stop', 'SessionEnd'], n)),
  restart: ({ session, n }) => session.start(pick(['resume', 'compact'], n)),
  clock: ({ pass, n }) => pass(pick([6, 60, -30], n)),
  dropCaches: ({ repo }) => rmSync(repo.project.cache, { recursive: true, force: true }),
};

const move = fc.record({
  name: fc.constantFrom(...Object.keys(MOVES)),
  who: fc.constantFrom('one', 'two'),
  n: fc.nat(59),
});

it('leaves the live caches equal to a replay, whatever two sessions and the clock do', () => {
  const pass = fakeClock();
  const origin = exampleRepo();
  const seen = new Set();
  const property = fc.property(fc.array(move, { minLength: 15, maxLength: 30 }), (moves) => {
    const repo = origin.clone();
    const sessions = { one: repo.quickSession('one'), two: repo.quickSession('two') };
    for (const { name, who, n } of moves) MOVES[name]({ repo, session: sessions[who], n, pass });
    for (const session of Object.values(sessions)) session.read('auth/utils.py');

    const { snapshot, problems } = inspectLedger(repo.project);
    expect(problems.listed).toEqual([]);
    expect(snapshot.recent()).toHaveLength(2);
    for (const { state } of snapshot.recent()) expect(cachedSession(repo.project, state.id)).toEqual(asStored(state));
    expect(loadDecisions(repo.project)).toEqual(snapshot.decisions());
    expect(currentSnapshot(repo.project).digest()).toBe(snapshot.digest());
    for (const { type } of repo.events()) seen.add(type);
  });
  fc.assert(property, { seed: 2, numRuns: 20, endOnFailure: true });
  // The runs must reach the parts of the state that are hard to keep right.
  expect([...seen]).toEqual(expect.arrayContaining(['preference.set', 'delegation.finished', 'tool.refused']));
});
