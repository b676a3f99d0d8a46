import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, unlessMissing } from '../support/files.js';
import { type Project, projectAt } from './project.js';

/** The same project in every work tree of this clone, this one first. */
export function everyWorkTree(project: Project): Project[] {
  const { repository } = project;
  if (!repository) return [project];
  const linked = join(repository.commonDir, 'worktrees');
  const dotGits = namesIn(linked).flatMap((name) => {
    const pointer = unlessMissing(() => readFileSync(join(linked, name, 'gitdir'), 'utf8'));
    return pointer ? [resolve(linked, name, pointer.trim())] : [];
  });
  const others = [repository.commonDir, ...dotGits]
    .filter((dotGit) => basename(dotGit) === '.git' && dirname(dotGit) !== repository.top && existsSync(dotGit))
    .map((dotGit) => projectAt(resolve(dirname(dotGit), project.prefix)));
  return [project, ...others];
}
