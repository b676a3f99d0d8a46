import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInIndex } from '../project/git-index.js';
import { ORCHESTRATION, type Project } from '../project/project.js';
import { looksLikeOurs, VIEW } from './segments.js';

export function viewPath(project: Project): string {
  return join(project.trace, VIEW);
}

/** False when the view's name is taken by another tool's file, or when someone made git track it. */
export function mayAppendToView(project: Project): boolean {
  const { repository, prefix } = project;
  const tracked = repository && isInIndex(repository, `${prefix}${ORCHESTRATION}/agent_trace/${VIEW}`);
  return !tracked && looksLikeOurs(viewPath(project));
}

export function appendToView(project: Project, text: string): void {
  try {
    appendFileSync(viewPath(project), text);
  } catch {
    // The view is a convenience that replay rebuilds; the events are already safe.
  }
}
