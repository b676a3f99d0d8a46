import { existsSync } from 'node:fs';
import { hostNamed } from '../../hosts/index.js';
import { type GitPlace, placeOf } from '../../hosts/install/git-view.js';
import { Plan } from '../../hosts/install/plan.js';
import { readReceipt } from '../../hosts/install/receipt.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';

/** The hosts' files in this clone that are for this machine alone. */
export function localFiles(project: Project): GitPlace[] {
  const plan = new Plan(project);
  for (const name of readReceipt(project).hosts) {
    try {
      hostNamed(name)?.install(plan);
    } catch (error) {
      // The check of the wiring reports it.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return [...plan.hidden].filter((path) => existsSync(path)).flatMap((path) => placeOf(project, path) ?? []);
}
