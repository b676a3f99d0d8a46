/** Turns names into a range of commits, and refuses one that a shallow clone cannot vouch for. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { unlessMissing } from '../../platform/files.js';
import { git, gitLines } from '../../platform/git.js';
import type { Project } from '../../platform/project.js';
import { type GitRange, resolveRange } from '../../store/index.js';

/** A range, and how it is named to the reader. */
export interface NamedRange extends GitRange {
  name: string;
}

export function commitOf({ root }: Project, name: string): string | undefined {
  return git(root, ['rev-parse', '--verify', '-q', '--end-of-options', `${name}^{commit}`])?.trim();
}

/** The base of a range that starts with the first commit. */
export function emptyTree({ root }: Project): string {
  return git(root, ['hash-object', '-t', 'tree', '--stdin'], '')?.trim() ?? '';
}

/** The commits whose parents a shallow clone lacks. */
function cutsOf({ repository }: Project): string[] {
  const listed = repository && unlessMissing(() => readFileSync(join(repository.commonDir, 'shallow'), 'utf8'));
  return listed?.split('\n').filter(Boolean) ?? [];
}

/** Throws if the clone is shallow. `lack` says what could not be found in it. */
export function refuseIfShallow(project: Project, lack: string): void {
  if (cutsOf(project).length === 0) return;
  throw new InputError(
    `this clone is shallow, and lacks ${lack}. In GitHub Actions, give actions/checkout "fetch-depth: 0". ` +
      `Elsewhere, run "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'".`,
  );
}

/** From where `to` left `from`. A cut on either side may hide that place, even though git knows both names. */
export function between(project: Project, from: string, to: string, name: string = `${from}..${to}`): NamedRange {
  const [start, head] = [from, to].map((one) => commitOf(project, one) ?? refuseIfShallow(project, `"${one}"`));
  const range = resolveRange(project, `${from}..${to}`);
  const cuts = new Set(cutsOf(project));
  const apart = cuts.size > 0 ? gitLines(project.root, ['rev-list', `${start}...${head}`, '--']) : [];
  if (apart.some((commit) => cuts.has(commit))) refuseIfShallow(project, `part of ${name}`);
  return { ...range, name };
}

/** What one commit changed: for a merge, all that it brought in. */
export function lastCommit(project: Project, head: string, name: string): NamedRange {
  const base = commitOf(project, `${head}^`);
  if (!base) refuseIfShallow(project, 'the commits before this one');
  return { base: base ?? emptyTree(project), head, name };
}
