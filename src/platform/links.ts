/** Anything under `.orchestration` can come from a stranger's pull request, so no symbolic link there is followed. */
import { lstatSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { InputError } from './errors.js';
import { unlessMissing } from './files.js';
import { git } from './git.js';
import { entriesOf } from './glob.js';
import { localWithoutGit, ORCHESTRATION, type Project, toPosix } from './project.js';

const MAX_DEPTH = 8;

function isLink(path: string): boolean {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() ?? false;
}

/** The folder itself may be a link that a person made, but not one that came through git, or may have. */
function isCommittedLink({ root, dir, repository }: Project): boolean {
  if (!repository || !isLink(dir)) return false;
  return git(root, ['ls-files', '--', ORCHESTRATION])?.split('\n').includes(ORCHESTRATION) ?? true;
}

/** The first link on the way to `path`, from the project's root. A path outside `.orchestration` has none. */
export function linkOnWayTo(project: Project, path: string): string | undefined {
  if (path !== project.dir && !path.startsWith(project.dir + sep)) return undefined;
  if (isCommittedLink(project)) return ORCHESTRATION;
  let reached = project.dir;
  for (const name of path.slice(project.dir.length).split(/[\\/]/).filter(Boolean)) {
    reached = join(reached, name);
    if (isLink(reached)) return toPosix(relative(project.root, reached));
  }
  return undefined;
}

function refusalOf(link: string): InputError {
  return new InputError(`${link}: is a symbolic link, which orch does not follow; replace it or delete it`);
}

/** Gives `path` back for reading or writing, or throws an `InputError` that names the link on the way to it. */
export function unlinked(project: Project, path: string): string {
  const link = linkOnWayTo(project, path);
  if (link) throw refusalOf(link);
  return path;
}

function linksBelow(root: string, folder: string, depth: number): string[] {
  return entriesOf(join(root, folder)).flatMap((entry) => {
    if (entry.isSymbolicLink()) return `${folder}/${entry.name}`;
    return entry.isDirectory() && depth < MAX_DEPTH ? linksBelow(root, `${folder}/${entry.name}`, depth + 1) : [];
  });
}

/** Every link in `.orchestration`, from the project's root. */
export function linksIn(project: Project): string[] {
  return isCommittedLink(project) ? [ORCHESTRATION] : linksBelow(project.root, ORCHESTRATION, 1);
}

/** The first link on the way to `.orchestration/.local`, or inside it. */
export function linkInLocal(project: Project): string | undefined {
  const local = localWithoutGit(project.dir);
  return linkOnWayTo(project, local) ?? linksBelow(project.root, toPosix(relative(project.root, local)), 2)[0];
}

/**
 * A link among the local state, while which nothing may run. Only without git can there be one: the state then lies in
 * `.orchestration`, which may have come in an archive.
 */
export function linkInState(project: Project): string | undefined {
  return project.repository ? undefined : linkInLocal(project);
}

/** Gives `project` back, or throws an `InputError` that names a link among its local state. */
export function withUnlinkedState(project: Project): Project {
  const link = linkInState(project);
  if (link) throw refusalOf(link);
  return project;
}
