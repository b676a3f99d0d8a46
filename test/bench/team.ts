import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { LESSONS_FILE } from '../../src/features/lessons/file.js';
import { FILES } from './cases.js';
import { teamLedger } from './ledgers.js';
import type { BenchProject } from './project.js';
import { NODE } from './race.js';
import { ratioOf, type Table } from './row.js';
import { until, whileServed } from './server.js';

/** A person takes at least this long over the next prompt. */
const PAUSE_MS = 500;

/** As after a clone: no cache, no kept links and no generated files. */
function forgetAll({ paths }: BenchProject): void {
  const local = ['cache', 'summaries', 'kept', 'told', 'head'].map((name) => join(paths.local, name));
  for (const path of [...local, join(paths.root, LESSONS_FILE)]) rmSync(path, { recursive: true, force: true });
}

/** The edges of a session on the ledger of five people after three months. */
export async function benchTeam(rounds: number): Promise<Table[]> {
  const { project, bytes, segments } = teamLedger();
  const bare = () => project.shell(`${NODE} -e 0`).ms;
  const first = Array.from({ length: rounds }, () => {
    forgetAll(project);
    return [project.send(randomUUID(), 'SessionStart', { source: 'startup' }).ms, bare()];
  });

  forgetAll(project);
  const id = randomUUID();
  const warmUp: number[][] = [];
  const stops: number[][] = [];
  const read = (n: number) => {
    const call = { tool_name: 'Read', tool_input: { file_path: FILES[0] }, tool_use_id: `read-${n}` };
    return ['PreToolUse', 'PostToolUse'].map((event) => project.send(id, event, call).ms)[0];
  };
  project.send(id, 'SessionStart', { source: 'startup' });
  await whileServed(project, async () => {
    const isReady = () => existsSync(join(project.root, LESSONS_FILE));
    await until(() => warmUp.push([read(warmUp.length), bare()]) > 0 && isReady(), 'the lessons');
    for (let round = 0; round < rounds; round++) {
      await setTimeout(PAUSE_MS);
      project.send(id, 'UserPromptSubmit', { prompt: 'go on' });
      read(-1 - round);
      await setTimeout(PAUSE_MS);
      const against = bare();
      stops.push([project.send(id, 'Stop').ms, against]);
    }
  });
  const ratio = (pairs: number[][]) => ratioOf(...[0, 1].map((at) => pairs.map((pair) => pair[at])));
  return [
    {
      title: `A team's ledger (${segments} files, ${Math.round(bytes / 1e6)} MB), in times node -e 0`,
      digits: 2,
      rows: [
        { name: 'Session start in a fresh clone, by Node', target: 6, ...ratio(first) },
        { name: 'Read, before, while the server reads the ledger', ...ratio(warmUp) },
        { name: 'Stop, served', target: 3, ...ratio(stops) },
      ],
    },
  ];
}
