import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isLeftOut, isWithin, placeOf } from '../../hosts/install/git-view.js';
import { sparseObstacle } from '../../hosts/install/obstacles.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';

/** Defaults must not take the place of the team's files, here or in the project above, where git has left them out. */
export function refuseSparse(project: Project): void {
  const top = project.repository?.top ?? project.root;
  const roots = existsSync(project.dir) ? [project.root] : [...ancestors(project.root)];
  for (const root of roots.filter((dir) => isWithin(top, dir))) {
    const place = placeOf(project, join(root, ORCHESTRATION));
    if (place && isLeftOut(place)) throw sparseObstacle(place.name);
  }
}
