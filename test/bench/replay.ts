import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { viewPath } from '../../src/store/segments/view.js';
import { type Ledger, ledgerOf, millionEvents } from './ledgers.js';
import type { Usage } from './project.js';
import { inTurn, ratioOf, type Table } from './row.js';

const PARSE_LOOP = fileURLToPath(new URL('parse-loop.cjs', import.meta.url));
const ROUNDS = 5;
/** Ten times the events may take this much more than ten times as long. */
const LINEAR_SLACK = 1.1;

/** From nothing, as in a fresh clone. */
function replay({ project, events }: Ledger, ...flags: string[]): Usage {
  for (const path of [project.paths.cache, viewPath(project.paths)]) rmSync(path, { recursive: true, force: true });
  const usage = project.orch('replay', '--json', ...flags);
  const report = JSON.parse(usage.stdout);
  if (report.events < events || report.problems.length > 0) throw new Error(`replay went wrong: ${usage.stdout}`);
  return usage;
}

function parse({ project, events }: Ledger): Usage {
  const usage = project.node([PARSE_LOOP]);
  if (!(Number(usage.stdout) >= events)) throw new Error(`the bare loop parsed ${usage.stdout} lines`);
  return usage;
}

export function benchReplay(): Table[] {
  const [large, small] = [millionEvents(), ledgerOf(100_000)];
  const runs = [() => parse(large), () => replay(large), () => replay(large, '--check'), () => replay(small)];
  const rounds = Array.from({ length: ROUNDS }, (_, round) => inTurn(round, runs));
  const [bare, full, check, tenth] = runs.map((_, at) => rounds.map((round) => round[at].ms));
  const peakMb = Math.max(...rounds.map(([, usage]) => usage.peakMb));
  const size = `${Math.round(large.bytes / 1e6)} MB, ${Math.round(large.bytes / large.calls)} bytes a call`;
  return [
    {
      title: `Replay of 1,000,000 events (${size})`,
      digits: 2,
      rows: [
        { name: 'replay, in times a JSON.parse loop', target: 3, ...ratioOf(full, bare) },
        { name: 'replay --check, in times that loop', ...ratioOf(check, bare) },
        { name: 'replay, in times 100,000 events', target: 10 * LINEAR_SLACK, ...ratioOf(full, tenth) },
        { name: 'replay, highest peak in MB', target: 200, value: peakMb },
      ],
    },
  ];
}
