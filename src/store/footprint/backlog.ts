import type { Project } from '../../platform/project.js';
import { withPlacement } from '../append.js';
import { waitingFor } from '../segments/waiting.js';
import { changedIn, linesOf } from './moved-lines.js';

/** The events that wait for the next commit of this branch, and the files that they record changes to. */
export function backlogOf(project: Project): { events: number; changed: string[] } {
  const lines = linesOf(waitingFor(project));
  // The end of a command that edits and then commits is always left over, so only calls that began here count.
  const begun = lines.filter(({ event }) => event?.type === 'tool.requested');
  return { events: lines.length, changed: changedIn(begun) };
}

/** Brings them into the work tree, where `git add` takes them. */
export function bringIn(project: Project): void {
  if (waitingFor(project).length > 0) withPlacement(project, (placement) => placement.arrange('work'));
}
