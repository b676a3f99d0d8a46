import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../../platform/errors.js';
import { requireGit } from '../../platform/git-obstacle.js';
import { withUnlinkedState } from '../../platform/links.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { findProject, ORCHESTRATION, type Project, projectAt, requireProject } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';
import { mainCheckout } from '../../platform/work-trees.js';

/** The project that holds the working directory. */
export function here(): Project {
  const cwd = process.cwd();
  const project = findProject(cwd);
  if (project) return withUnlinkedState(project);
  for (const dir of ancestors(realpathSync.native(cwd))) {
    const main = mainCheckout(projectAt(dir));
    if (!main || !existsSync(main.dir)) continue;
    const fix = isLocalOnly(main)
      ? 'Run "orch init" here.'
      : `Commit the one in ${main.root}, and merge that commit here.`;
    throw new InputError(`this work tree has no ${ORCHESTRATION}, so nothing is recorded. ${fix}`);
  }
  return requireProject(cwd);
}

/** The same, for a command that cannot be right unless git answers. */
export function hereWithGit(): Project {
  const project = here();
  requireGit(project.repository);
  return project;
}
