import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claude } from '../../src/hosts/claude/index.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { RACY_MS, sleep } from '../../src/platform/files.js';
import { reuseLockFolders } from '../../src/platform/lock.js';
import { CASES } from './cases.js';
import { BenchProject } from './project.js';
import { inTurn, median, type Table } from './row.js';

const RULES = 200;
const WARM_UP_ROUNDS = 10;

/** None fires, so every one is tried to its end. */
const ruleNumber = (n: number) =>
  [
    { run: [`tool${n}`, `git verb${n} --force`] },
    { run: `npm run task${n}`, exact: true, branch: 'main' },
    { edit: [`src/gen${n}/**`, `**/*.gen${n}.ts`] },
    { read: `**/*.secret${n}` },
  ].map((rule) => ({ id: `rule-${n}`, ...rule, say: 'Do this in the other way, as the guide says.' }))[n % 4];

/** The server's own work for a hook, in this process: the shell client costs the same either way, and would hide it. */
export function benchRules(rounds: number): Table[] {
  reuseLockFolders();
  const projects = [new BenchProject(), new BenchProject()];
  const rules = Array.from({ length: RULES }, (_, n) => `  - ${JSON.stringify(ruleNumber(n))}\n`);
  writeFileSync(join(projects[0].paths.dir, 'rules.yaml'), `rules:\n${rules.join('')}`);
  if (JSON.parse(projects[0].orch('rules', '--json').stdout).length !== RULES)
    throw new Error('the rules did not load');
  for (const project of projects) project.begin('rules');
  // A file that has only just changed is read for every hook.
  sleep(RACY_MS);
  const added = CASES.map((): number[] => []);
  for (let round = 0; round < WARM_UP_ROUNDS + rounds * 4; round++) {
    for (const [at, { payload }] of CASES.entries()) {
      const runs = projects.map(({ root, env }) => () => {
        const text = JSON.stringify({ session_id: 'rules', cwd: root, ...payload(root, round) });
        const start = performance.now();
        runHook(claude.hooks, text, env, root, { refreshLater() {} });
        return performance.now() - start;
      });
      const [ruled, plain] = inTurn(round, runs);
      if (round >= WARM_UP_ROUNDS) added[at].push(ruled - plain);
    }
  }
  const rows = CASES.map(({ name }, at) => ({ name, value: median(added[at]), target: 1 }));
  return [
    {
      title: `What ${RULES} rules add to a served hook, in ms`,
      digits: 2,
      rows: rows.filter(({ name }) => /before|after/.test(name)),
    },
  ];
}
