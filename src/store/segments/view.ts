import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInIndex } from '../../platform/git-index.js';
import { mayBeStashed, ORCHESTRATION, type Project } from '../../platform/project.js';
import { looksLikeOurs, VIEW } from './segments.js';

export function viewPath(project: Project): string {
  return join(project.trace, VIEW);
}

/** False when the view's name is taken by another tool's file, or when git tracks it or may have stashed it. */
export function mayAppendToView(project: Project): boolean {
  const { repository, prefix } = project;
  const tracked = repository && isInIndex(repository, `${prefix}${ORCHESTRATION}/agent_trace/${VIEW}`);
  return !tracked && !mayBeStashed(project, viewPath(project)) && looksLikeOurs(viewPath(project));
}

export function appendToView(project: Project, text: string): void {
  try {
    // Another tool may have taken the name since the segment began.
    if (looksLikeOurs(viewPath(project))) appendFileSync(viewPath(project), text);
  } catch {
    // The view is a convenience that replay rebuilds; the events are already safe.
  }
}
