import { gitObstacle } from '../../platform/git-obstacle.js';
import type { Project } from '../../platform/project.js';
import { checkCodespell } from './codespell.js';
import { broken, type Finding } from './finding.js';
import { checkGit } from './git.js';
import { localFiles } from './local-files.js';
import { checkNpm } from './npm.js';

/** How `orch` gets along with git and the project's other tools. `init` says the same. Empty when all is well. */
export function checkNeighbours(project: Project): Finding[] {
  const obstacle = gitObstacle(project.repository);
  // The other checks all ask git.
  if (obstacle) return [broken('git', obstacle.message, obstacle.fix)];
  const local = localFiles(project);
  return [...checkGit(project, local), ...checkNpm(project, local), ...checkCodespell(project)];
}
