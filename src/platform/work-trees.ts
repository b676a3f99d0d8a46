import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn } from './files.js';
import { textIn } from './git-refs.js';
import { type Project, projectAt } from './project.js';

/** A submodule's git directory is not inside its work tree, and names it in `core.worktree`, which a sparse checkout moves. */
function mainDotGit(commonDir: string): string {
  const config = ['config.worktree', 'config'].map((name) => textIn(commonDir, name) ?? '').join('\n');
  const top = /^\s*worktree = "?(.+?)"?$/m.exec(config)?.[1];
  return top ? resolve(commonDir, top, '.git') : commonDir;
}

/** The same project in every work tree of this clone, this one first. */
export function everyWorkTree(project: Project): Project[] {
  const { repository } = project;
  if (!repository) return [project];
  const linked = join(repository.commonDir, 'worktrees');
  const dotGits = namesIn(linked).flatMap((name) => {
    const pointer = textIn(join(linked, name), 'gitdir');
    return pointer ? [resolve(linked, name, pointer)] : [];
  });
  const others = [mainDotGit(repository.commonDir), ...dotGits]
    .filter((dotGit) => basename(dotGit) === '.git' && dirname(dotGit) !== repository.top && existsSync(dotGit))
    .map((dotGit) => projectAt(resolve(dirname(dotGit), project.prefix)));
  return [project, ...others];
}

/** The folder of local state of every work tree, also of one that was deleted and that git has not yet pruned. */
export function everyLocalDir({ repository, common }: Project): string[] {
  if (!repository) return [common];
  const linked = join(repository.commonDir, 'worktrees');
  return [common, ...namesIn(linked).map((name) => join(linked, name, basename(common)))];
}

/** The same project in the clone's main checkout. Undefined in that checkout itself, and in a bare clone. */
export function mainCheckout(project: Project): Project | undefined {
  const { repository } = project;
  if (!repository || repository.gitDir === repository.commonDir) return undefined;
  return everyWorkTree(project).find((tree) => tree.repository?.gitDir === repository.commonDir);
}
