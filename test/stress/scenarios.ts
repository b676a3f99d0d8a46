import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { namesIn } from '../../src/platform/files.js';
import { acquireLock } from '../../src/platform/lock.js';
import { deliver, killedAt, payload } from '../support/faults.js';
import type { Repo } from '../support/repo.js';
import { Writers } from './writers.js';

const round = (branch: string) => [
  `checkout -q -b ${branch}`,
  'add -A',
  'commit -q --allow-empty -m work',
  'checkout -q main',
  'commit -q --allow-empty -am aside',
  `rebase -q main ${branch}`,
  'status --short',
  'checkout -q main',
  `merge -q --no-ff --no-edit ${branch}`,
  `branch -q -d ${branch}`,
];

/** Four writers append while git runs `commands` commands. Nothing is rescued before the audit. */
export async function gitUnderWriters(repo: Repo, commands: number) {
  const writers = await Writers.start(repo, 4, 10);
  const failures: string[] = [];
  try {
    await writers.reach(20);
    for (let done = 0; done < commands; done += 10) {
      for (const command of round(`topic-${done}`)) {
        await promisify(execFile)('git', command.split(' '), { cwd: repo.root, env: repo.env }).catch((error) =>
          failures.push(error.message),
        );
      }
    }
  } finally {
    await writers.stop();
  }
  return { failures, ...writers.audit() };
}

/** Kills a writer, drawn from a fixed seed, after every 25 appends. */
export async function writersUnderKills(repo: Repo, count: number, appends: number) {
  const victims = fc.sample(fc.noBias(fc.nat(count - 1)), { seed: 7, numRuns: appends / 25 });
  const writers = await Writers.start(repo, count, 0);
  try {
    for (const [kills, slot] of victims.entries()) {
      await writers.reach((kills + 1) * 25);
      writers.restart(slot);
    }
  } finally {
    await writers.stop();
  }
  return { kills: victims.length, ...writers.audit() };
}

/** Kills the hook while it holds the lock, and gives the milliseconds that taking the lock then needs. */
export function waitAfterKilledHolder(repo: Repo, id: string) {
  const { local } = repo.project;
  deliver(repo, payload(`${id}-before`));
  killedAt(repo, payload(id), 5);
  if (namesIn(join(local, 'lock')).length !== 1) throw new Error('the hook did not die holding the lock');
  const start = performance.now();
  const release = acquireLock(local, 5000);
  const waitedMs = performance.now() - start;
  release?.();
  return release ? waitedMs : Number.POSITIVE_INFINITY;
}
