/** Anything under `.orchestration` can come from a stranger's pull request, so no symbolic link there is followed. */
import { lstatSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { InputError } from './errors.js';
import { unlessMissing } from './files.js';
import { gitLines } from './git.js';
import { entriesOf } from './glob.js';
import { ORCHESTRATION, type Project, toPosix } from './project.js';

const MAX_DEPTH = 8;

function isLink(path: string): boolean {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() ?? false;
}

/** The folder itself may be a link that a person made, but not one that came through git. */
function isCommittedLink({ root, dir }: Project): boolean {
  return isLink(dir) && gitLines(root, ['ls-files', '--', ORCHESTRATION]).includes(ORCHESTRATION);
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

/** Gives `path` back for reading or writing, or throws an `InputError` that names the link on the way to it. */
export function unlinked(project: Project, path: string): string {
  const link = linkOnWayTo(project, path);
  if (link) throw new InputError(`${link}: is a symbolic link, which orch does not follow; replace it or delete it`);
  return path;
}

/** Every link in `.orchestration`, from the project's root. */
export function linksIn(project: Project): string[] {
  const below = (folder: string, depth: number): string[] =>
    entriesOf(join(project.root, folder)).flatMap((entry) => {
      if (entry.isSymbolicLink()) return `${folder}/${entry.name}`;
      return entry.isDirectory() && depth < MAX_DEPTH ? below(`${folder}/${entry.name}`, depth + 1) : [];
    });
  return isCommittedLink(project) ? [ORCHESTRATION] : below(ORCHESTRATION, 1);
}
