import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../../platform/errors.js';
import { findProject, ORCHESTRATION, type Project, projectAt, requireProject } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';
import { mainCheckout } from '../../platform/work-trees.js';

/** The project that holds the working directory. */
export function here(): Project {
  const cwd = process.cwd();
  const project = findProject(cwd);
  if (project) return project;
  for (const dir of ancestors(realpathSync.native(cwd))) {
    const main = mainCheckout(projectAt(dir));
    if (main && existsSync(main.dir))
      throw new InputError(
        `this work tree has no ${ORCHESTRATION}, so nothing is recorded. Commit the one in ${main.root}, and merge that commit here.`,
      );
  }
  return requireProject(cwd);
}
