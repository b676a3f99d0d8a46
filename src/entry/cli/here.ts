import { type Project, requireProject } from '../../platform/project.js';

/** The project that holds the working directory. */
export function here(): Project {
  return requireProject(process.cwd());
}
