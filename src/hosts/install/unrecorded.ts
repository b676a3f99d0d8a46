import type { Project } from '../../platform/project.js';
import { isVisible, Plan } from './plan.js';
import type { FileReceipt } from './receipt.js';
import { mentionsOrch } from './wiring.js';

/** Wiring that came with a clone, or whose receipt is lost, is found by planning an install and reading the plan. */
export function unrecorded(
  project: Project,
  recorded: readonly FileReceipt[],
  install: (plan: Plan) => void,
): FileReceipt[] {
  const plan = new Plan(project);
  try {
    install(plan);
  } catch {
    // A file that cannot be read as this host's settings was not wired by us.
    return [];
  }
  const files = plan.intended().filter(({ file }) => !recorded.some((entry) => entry.file === file));
  return files.filter(({ file, text }) => isVisible(file) && mentionsOrch(text));
}
