/** Brings a fault on the server at a chosen point of a request. */
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Repo } from '../support/repo.js';
import { pathWith } from './support.js';

/** It has read the request; it has its events and wants the lock; they are on record and the reply is unwritten. */
export type Point = 'taken' | 'decided' | 'appended';

/** The environment of a server that can be trapped. */
export const TRAPPED = {
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('./signal-at.cjs', import.meta.url)))}`,
};

export const hasFired = (repo: Repo) => existsSync(join(repo.home, 'fired'));

/** Gives a client's environment, in which time stands still until the fault has struck, and then flies. */
export function arm(repo: Repo, point: Point, fault: 'SIGKILL' | 'SIGSTOP' | 'throw') {
  rmSync(join(repo.home, 'fired'), { force: true });
  writeFileSync(join(repo.home, 'armed'), `${point} ${fault}`);
  return { PATH: pathWith(repo, 'sleep', 'until [ -e "$HOME/fired" ]; do /bin/sleep 0.02; done; /bin/sleep 0.02') };
}
