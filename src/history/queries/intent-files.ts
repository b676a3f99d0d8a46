import type { Project } from '../../platform/project.js';
import { timeline } from '../../store/timeline.js';
import { filesOf } from './select.js';

/** Every file that a write changed under an intent, over the whole ledger. */
export function filesChangedUnder(project: Project, intent: string): string[] {
  const files = new Set<string>();
  for (const event of timeline(project)) {
    if (event.type === 'tool.completed' && event.intent === intent) for (const file of filesOf(event)) files.add(file);
  }
  return [...files].sort();
}
