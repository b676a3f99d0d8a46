import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder } from './files.js';
import { ignoredAmong } from './git.js';
import type { Project } from './project.js';

/** A line of an ignore file that names one path, from the top of the work tree. */
export const ignoreLine = (path: string): string => `/${path.replace(/[\\*?[]/g, '\\$&')}`;

/** Has git ignore a file of the project, if nothing says so yet, as in a project that an earlier release set up. */
export function ignoreInThisClone({ root, repository, prefix }: Project, file: string): void {
  if (!repository || ignoredAmong(root, [file]).length > 0) return;
  const path = join(repository.commonDir, 'info', 'exclude');
  inFolder(path, () => appendFileSync(path, `\n${ignoreLine(prefix + file)}\n`));
}
