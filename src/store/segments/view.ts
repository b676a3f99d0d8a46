import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInIndex } from '../../platform/git-index.js';
import { mayBeStashed, ORCHESTRATION, type Project } from '../../platform/project.js';
import { hasRoomFor } from './publish.js';
import { looksLikeOurs, VIEW } from './segments.js';

export function viewPath(project: Project): string {
  return join(project.trace, VIEW);
}

/** False when the view's name is taken by a link or by another tool's file, or the checkout has no place for it. */
export function isOurView(project: Project): boolean {
  return hasRoomFor(project, VIEW) && looksLikeOurs(viewPath(project));
}

/** Whether git tracks the view or may have stashed it, so that a hook must leave it alone. */
export function gitHasView(project: Project): boolean {
  const { repository, prefix } = project;
  const tracked = repository && isInIndex(repository, `${prefix}${ORCHESTRATION}/agent_trace/${VIEW}`);
  return tracked || mayBeStashed(project, viewPath(project));
}

export function appendToView(project: Project, text: string, isGits: boolean = gitHasView(project)): void {
  try {
    if (!isGits && isOurView(project)) appendFileSync(viewPath(project), text);
  } catch {
    // The view is a convenience that replay rebuilds; the events are already safe.
  }
}
