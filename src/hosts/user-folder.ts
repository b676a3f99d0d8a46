import { join, resolve } from 'node:path';
import type { Dialect } from '../engine/signal.js';
import { type Project, toPosix } from '../platform/project.js';
import { realPath } from '../platform/real-path.js';
import { readReceipt } from './install/receipt.js';

/** Holds what `init --user` keeps for itself: its receipt, and plugins. */
export function userFolder(home: string): string {
  return join(home, '.local', 'share', 'orch');
}

/** The home in the shape of a project, for plans and receipts. It has no ledger. */
export function homeAsProject(home: string): Project {
  const root = realPath(home);
  const dir = userFolder(root);
  return { root, dir, trace: dir, repository: undefined, prefix: '', local: dir, common: dir, cache: dir };
}

/** Spelled as a dialect spells them: in lower case, and without the first slash. */
function userFiles(home: string): string[] {
  const user = homeAsProject(home);
  return readReceipt(user)
    .files.map(({ file }) => resolve(user.root, file))
    .flatMap((path) => [path, realPath(path)])
    .map((path) =>
      toPosix(path)
        .toLowerCase()
        .replace(/^[^/]*\//, ''),
    );
}

/** Adds the files of the user's wiring, which variables and links can put anywhere. Only a write has them looked up. */
export function withUserFiles(dialect: Dialect, home: string | undefined): Dialect {
  if (!home) return dialect;
  let files: string[] | undefined;
  return {
    ...dialect,
    get wiringFiles(): string[] {
      files ??= [...dialect.wiringFiles, ...userFiles(home)];
      return files;
    },
  };
}
