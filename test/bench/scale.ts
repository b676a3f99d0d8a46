import { randomUUID } from 'node:crypto';
import { claude } from '../../src/hosts/claude/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { FILES, INTENT } from './cases.js';
import { millionEvents } from './ledgers.js';
import { BenchProject } from './project.js';
import { bareNode, race, wiredHook } from './race.js';
import { ratioOf, type Table } from './row.js';
import { Dice } from './synthetic/dice.js';
import { lookup, sourceFile } from './synthetic/words.js';

const LONG_SESSION_CALLS = 5000;

/** Goes through the hook's own code, in this process to save time. */
function longSession({ root, env }: BenchProject): string {
  const dice = new Dice(1);
  const session = new ScriptedSession(root, randomUUID(), (payload) => runHook(claude.hooks, payload, env, root));
  session.start();
  session.select(INTENT);
  for (let call = 1; call < LONG_SESSION_CALLS; call++) {
    if (call % 25 === 0) session.send('UserPromptSubmit', { prompt: 'go on' });
    const file = dice.pick(FILES);
    if (call % 100 === 0)
      session.delegate('', (subagent) => [0, 1, 2].flatMap(() => FILES.map((one) => subagent.read(one))));
    else if (call % 10 === 0) session.shell('npm test', () => ({ output: 'Tests  1 failed (1)', status: 1 }));
    else if (call % 5 === 0) session.edit(file, 'login', 'logIn');
    else if (call % 3 === 0) session.shell(lookup(dice, sourceFile(dice)).command);
    else if (call % 3 === 1) session.call('Read', { file_path: sourceFile(dice) });
    else session.read(file);
  }
  return session.id;
}

/** The hooks on a large ledger and late in a long session, beside those of a new session on an empty ledger. */
export function benchScale(rounds: number): Table[] {
  const [empty, large, long] = [new BenchProject(), millionEvents().project, new BenchProject()];
  const old = longSession(long);
  const results = race(
    [
      bareNode(empty),
      wiredHook(empty, () => empty.begin(randomUUID())),
      wiredHook(large, () => large.begin(randomUUID())),
      wiredHook(long, () => old),
    ],
    rounds,
  );
  const [tools, edges] = ['tool', 'edge'].map((wanted) => results.filter(({ kind }) => kind === wanted));
  const againstEmpty = (runner: number) =>
    tools.map(({ name, times }) => ({ name, target: 1.1, ...ratioOf(times[runner], times[1]) }));
  return [
    { title: 'At 1,000,000 events, in times an empty ledger', digits: 2, rows: againstEmpty(2) },
    { title: 'After 5,000 calls, in times a new session', digits: 2, rows: againstEmpty(3) },
    {
      title: 'At 1,000,000 events, in times node -e 0',
      digits: 2,
      rows: edges.map(({ name, target, times }) => ({ name, target, ...ratioOf(times[2], times[0]) })),
    },
  ];
}
