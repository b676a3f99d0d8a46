import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PREFERENCES } from '../../src/features/delegation/preferences.js';
import { openEngine } from '../../src/features/index.js';
import { audit, findToPurge, inspectLedger, purge } from '../../src/store/index.js';
import { EXAMPLES, exampleRepo, fakeClock, untilTold } from '../support/examples.js';
import { cachedSession, replayedSessions, sessionCache, statesIn } from '../support/faults.js';

const ANSWERS = ['Yes', 'No', 'Always', 'Never', '?', 'something else'];
const LEAKS = ['auth/models.py', 'auth/routes.py', 'src/shop/cart.ts'];
const DAMAGE = [() => '', (text) => text.slice(0, text.length / 2), (text) => text.replace(/"seq":\d+/, '"seq":0')];
const asStored = (value) => JSON.parse(JSON.stringify(value));
const pick = (list, n) => list[n % list.length];
const pending = (n) => ({ tool_name: 'Read', tool_input: { file_path: 'auth/utils.py' }, tool_use_id: `c${n % 3}` });

/** Commits the ledger alone, so that the sessions' edits never stand in the way of a checkout. */
function commitLedger(repo) {
  repo.git('add', '.orchestration');
  repo.git('commit', '-q', '--allow-empty', '-m', 'Ledger');
}

function mergeOther(repo) {
  commitLedger(repo);
  const other = repo.git('branch', '--show-current') === 'main' ? 'side' : 'main';
  // A purge may have deleted a segment on one branch, and rewritten it on the other.
  if (repo.run('git', ['merge', '-q', '--no-edit', '-X', 'ours', other]).status !== 0) commitLedger(repo);
}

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
  merge: ({ repo }) => mergeOther(repo),
  switchBranch({ repo }) {
    commitLedger(repo);
    repo.git('checkout', '-q', repo.git('branch', '--show-current') === 'main' ? 'side' : 'main');
  },
  purge({ repo, n }) {
    const engine = openEngine(repo.project);
    const choice = { ids: [], match: pick(LEAKS, n), mode: pick(['remove', 'mask'], n) };
    purge(engine.store, engine.stamper(), findToPurge(repo.project, choice), choice);
  },
  dropCaches: ({ repo }) => rmSync(repo.project.cache, { recursive: true, force: true }),
  damageCaches({ repo, n }) {
    const { cache } = repo.project;
    const paths = existsSync(cache) ? readdirSync(cache, { recursive: true }).map((name) => join(cache, name)) : [];
    for (const path of paths)
      if (statSync(path).isFile()) writeFileSync(path, pick(DAMAGE, n)(readFileSync(path, 'utf8')));
  },
};

const move = fc.record({
  name: fc.constantFrom(...Object.keys(MOVES)),
  who: fc.constantFrom('one', 'two'),
  n: fc.nat(59),
});

it('keeps live state equal to a replay, whatever two sessions, git, purges, the clock and the caches do', () => {
  const pass = fakeClock();
  const origin = exampleRepo();
  const seen = new Set();
  const property = fc.property(fc.array(move, { minLength: 20, maxLength: 35 }), (moves) => {
    const repo = origin.clone();
    repo.git('branch', 'side');
    const sessions = { one: repo.quickSession('one'), two: repo.quickSession('two') };
    for (const { name, who, n } of moves) {
      MOVES[name]({ repo, session: sessions[who], n, pass });
      const ledger = inspectLedger(repo.store);
      expect(repo.store.aggregate(PREFERENCES), name).toEqual(ledger.decided(PREFERENCES));
      expect(repo.store.aggregate(statesIn), name).toEqual(statesIn(ledger));
      // A live session also has its events on the other branch, which a replay of this one lacks.
      const live = cachedSession(repo, who);
      if (live) expect(live, name).toEqual(asStored(sessionCache(repo).refold(who).folded.states));
    }
    for (const session of Object.values(sessions)) session.read('auth/utils.py');
    mergeOther(repo);

    const replayed = replayedSessions(repo);
    for (const id of Object.keys(sessions)) expect(cachedSession(repo, id)).toEqual(asStored(replayed.get(id)));
    expect(audit(repo.project, false).listed).toEqual([]);
    for (const { type } of repo.events()) seen.add(type);
  });
  fc.assert(property, { seed: 2, numRuns: 20, endOnFailure: true });
  // The runs must reach the parts of the state that are hard to keep right.
  expect([...seen]).toEqual(
    expect.arrayContaining(['preference.chosen', 'delegation.finished', 'tool.refused', 'ledger.purged']),
  );
});
