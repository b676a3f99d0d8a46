import { homedir } from 'node:os';
import { isAbsolute, join, relative, sep } from 'node:path';
import { type Project, toPosix } from '../project/project.js';
import { ancestors, type Repository, repositoryAt } from '../project/repository.js';
import { realPath } from './real-path.js';
import type { Place, Workspace } from './workspace.js';

const MAX_PATH_CHARS = 4096;

/** The work tree of this clone that holds `absolute`. A submodule or a nested clone counts as part of its parent. */
function checkoutOf(project: Project, absolute: string): Pick<Repository, 'top'> | undefined {
  const own = project.repository;
  for (const dir of ancestors(absolute)) {
    if (dir === (own?.top ?? project.root)) return own ?? { top: dir };
    const other = own && repositoryAt(dir);
    if (other && realPath(other.commonDir) === realPath(own.commonDir)) return other;
  }
  return undefined;
}

export class DiskWorkspace implements Workspace {
  readonly masking: Workspace['masking'];

  constructor(private readonly project: Project) {
    this.masking = { root: project.root, home: homedir() };
  }

  locate(path: string, cwd: string): Place {
    if (path.length > MAX_PATH_CHARS || path.includes('\0')) return { absolute: path, path: undefined };
    const expanded = /^~([\\/]|$)/.test(path) ? homedir() + path.slice(1) : path;
    const absolute = realPath(isAbsolute(expanded) ? expanded : `${cwd}${sep}${expanded}`);
    const checkout = checkoutOf(this.project, absolute);
    return {
      absolute,
      path: checkout && (toPosix(relative(join(checkout.top, this.project.prefix), absolute)) || '.'),
    };
  }
}
