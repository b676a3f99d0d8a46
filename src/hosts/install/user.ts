/** Puts the user's wiring in and takes it out. */
import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestors } from '../../platform/repository.js';
import type { Environment, Host } from '../host.js';
import { homeAsProject } from '../user-folder.js';
import { type Change, Plan } from './plan.js';
import { addToReceipt, readReceipt, writeReceipt } from './receipt.js';
import { removeEmpty, takeBack } from './undo.js';
import { unrecorded } from './unrecorded.js';

const missingAbove = (path: string): string[] => [...ancestors(dirname(path))].filter((dir) => !existsSync(dir));

/** Nothing is written unless every host's files could be read and merged. */
export function wireUser(
  hosts: readonly Host[],
  env: Environment,
  home: string,
): { changes: Change[]; notes: string[] } {
  const user = homeAsProject(home);
  const planned = hosts.map((host) => {
    const plan = new Plan(user);
    host.installForUser?.(plan, env, user.root);
    const made = new Map(plan.pending().map(({ file, path }) => [file, missingAbove(path)]));
    return { host: host.dialect.name, plan, made };
  });
  const madeForUs = [...missingAbove(user.dir), ...readReceipt(user).files.flatMap(({ made = [] }) => made)].filter(
    (dir) => user.dir.startsWith(dir),
  );
  mkdirSync(user.dir, { recursive: true });
  // The receipt holds a copy of the person's settings, which may hold keys.
  chmodSync(user.dir, 0o700);
  const changes = planned.flatMap(({ host, plan, made }) => {
    const written = plan.apply();
    addToReceipt(
      user,
      [host],
      written.map((entry) => ({ ...entry, host, made: [...new Set([...(made.get(entry.file) ?? []), ...madeForUs])] })),
    );
    return written.map(({ file, action }) => ({ file, action }));
  });
  return { changes, notes: planned.flatMap(({ plan }) => plan.notes) };
}

export function unwireUser(hosts: readonly Host[], env: Environment, home: string): Change[] {
  const user = homeAsProject(home);
  const receipt = readReceipt(user);
  const isLeaving = (name: string | undefined): boolean => hosts.some(({ dialect }) => dialect.name === name);
  const found = hosts.flatMap((host) =>
    unrecorded(user, receipt.files, (plan) => host.installForUser?.(plan, env, user.root)),
  );
  const made = receipt.files.flatMap(({ made = [] }) => made);
  const wasMade = (dir: string): boolean => made.includes(dir);
  const changes = takeBack(user, [...receipt.files.filter(({ host }) => isLeaving(host)), ...found], wasMade);
  const staying = receipt.hosts.filter((name) => !isLeaving(name));
  if (staying.length > 0) {
    writeReceipt(user, { hosts: staying, files: receipt.files.filter(({ host }) => !isLeaving(host)) });
  } else {
    rmSync(user.dir, { recursive: true, force: true });
    removeEmpty(dirname(user.dir), wasMade);
    // A server that is still running keeps its folder there.
    const cache = join(user.root, '.cache', 'orch');
    removeEmpty(join(cache, 'run'), (dir) => dir.startsWith(cache));
  }
  return changes;
}
