/** What a run of GitHub Actions is about, and the annotations that it shows. */
import { readText } from '../../platform/files.js';
import { git } from '../../platform/git.js';
import { type JsonObject, objectOf, parseOrUndefined, stringOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { oneLine } from '../../platform/text.js';
import { between, commitOf, type NamedRange } from './revisions.js';

const MAX_EVENT_BYTES = 32 * 1024 * 1024;

export const isInActions = (): boolean => process.env.GITHUB_ACTIONS === 'true';

function eventPayload(): JsonObject {
  const path = isInActions() && process.env.GITHUB_EVENT_PATH;
  return objectOf(parseOrUndefined((path && readText(path, MAX_EVENT_BYTES)) || ''));
}

const shaOf = (side: unknown): string | undefined => stringOf(objectOf(side).sha);

/**
 * For a pull request, GitHub checks out a trial merge that no agent ever saw. Gives its parents, the base branch and
 * the request's own head, if `commit` is that merge. They are read from the commit, where a shallow clone has them too.
 */
export function trialMerge({ root }: Project, commit: string): { base: string; head: string } | undefined {
  const { GITHUB_BASE_REF, GITHUB_SHA = commit } = process.env;
  const wanted = shaOf(objectOf(eventPayload().pull_request).head);
  if (!isInActions() || !(wanted || GITHUB_BASE_REF)) return undefined;
  const [, base, head] =
    /^tree \w+\nparent (\w+)\nparent (\w+)\n/.exec(git(root, ['cat-file', '-p', commit]) ?? '') ?? [];
  const isTrial = wanted ? head === wanted : commit === GITHUB_SHA && !git(root, ['symbolic-ref', '-q', 'HEAD']);
  return base && head && isTrial ? { base, head } : undefined;
}

/** Undefined where the event says nothing better than a branch against the default branch. */
export function rangeOfEvent(project: Project, checkedOut: string): NamedRange | undefined {
  if (!isInActions()) return undefined;
  const event = eventPayload();
  const request = objectOf(event.pull_request);
  const merge = trialMerge(project, checkedOut);
  const target = process.env.GITHUB_BASE_REF && `origin/${process.env.GITHUB_BASE_REF}`;
  const base = merge?.base ?? (target && commitOf(project, target) ? target : (shaOf(request.base) ?? target));
  if (base) return between(project, base, merge?.head ?? shaOf(request.head) ?? checkedOut, 'the pull request');

  const queued = stringOf(objectOf(event.merge_group).base_sha);
  if (queued) return between(project, queued, checkedOut, 'the merge group');

  // A push to another branch is judged whole, as its pull request will be.
  const trunk = stringOf(objectOf(event.repository).default_branch);
  const before = stringOf(event.before) ?? '';
  if (trunk && event.ref !== undefined && event.ref !== `refs/heads/${trunk}`)
    return between(project, `origin/${trunk}`, checkedOut, `origin/${trunk}..HEAD`);
  // A new branch has zeros there, and after a forced push the commit may be gone.
  const isKnown = /[^0]/.test(before) && (event.forced !== true || commitOf(project, before));
  return isKnown ? between(project, before, checkedOut, 'the push') : undefined;
}

/** One line that no terminal acts on, and no runner: that takes `##[` for a command anywhere in a line. */
export const inert = (text: string): string => oneLine(text).replaceAll('##[', '## [');

const escaped = (text: string, marks: RegExp): string => inert(text).replace(marks, encodeURIComponent);

/** A workflow command that shows `message` in the run's summary, and at a file if `properties` name one. */
export function annotation(
  level: 'error' | 'warning',
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escaped(String(value), /[%:,]/g)}`,
  );
  return `::${level} ${pairs.join(',')}::${escaped(message, /%/g)}`;
}
