import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { lookUpInIndex } from '../../platform/git-index.js';
import { mayBeStashed, type Project } from '../../platform/project.js';
import { TRACE_PATH, type Tracking, trackingOf } from './in-git.js';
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
export function gitHasView(project: Project, tracking: () => Tracking = () => trackingOf(project)): boolean {
  const { repository, prefix } = project;
  const tracked =
    repository && (lookUpInIndex(repository, `${prefix}${TRACE_PATH}/${VIEW}`) ?? tracking().isTracked(VIEW));
  return tracked || mayBeStashed(project, viewPath(project));
}

export function appendToView(project: Project, text: string, isGits: boolean = gitHasView(project)): void {
  try {
    if (!isGits && isOurView(project)) appendFileSync(viewPath(project), text);
  } catch {
    // The view is a convenience that replay rebuilds; the events are already safe.
  }
}
