/** What keeps `init` and `uninstall` away from a path. */
import { accessSync, constants, existsSync, lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, posix, relative, sep } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { statOf } from '../../platform/files.js';
import { isTracked } from '../../platform/git.js';
import { unlinked } from '../../platform/links.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors } from '../../platform/repository.js';
import { shellWord } from '../../platform/shell-word.js';
import { isLeftOut, placeOf, tracks } from './git-view.js';

const MAX_LINKS = 40;

/** A path that cannot be used. Unlike a file that is merely wrong, it concerns one host, and the others go on. */
export class Obstacle extends InputError {
  constructor(
    readonly reason: string,
    readonly fix: string,
  ) {
    super(`${reason}. ${fix}`);
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Each link that the system crosses on its way to `path`, also those that other links lead through. */
function linksCrossed(path: string, crossed: string[] = []): string[] {
  const { root } = parse(path);
  let reached = root;
  for (const part of path.slice(root.length).split(sep === '/' ? '/' : /[\\/]/)) {
    reached = join(reached, part);
    if (!isLink(reached) || crossed.length >= MAX_LINKS) continue;
    crossed.push(reached);
    const target = readlinkSync(reached);
    linksCrossed(isAbsolute(target) ? target : `${dirname(reached)}${sep}${target}`, crossed);
    reached = realPath(reached);
  }
  return crossed;
}

export function isCommittedLink(project: Project, path: string): boolean {
  return isLink(path) && placeOf(project, dirname(path)) !== undefined && isTracked(dirname(path), path);
}

/** A link that came through git may be a stranger's, so it may lead only to what git tracks in this clone. */
function linkObstacle(project: Project, path: string, label: (path: string) => string): Obstacle | undefined {
  const links = linksCrossed(path);
  const dangling = links.find((link) => !existsSync(link));
  if (dangling)
    return new Obstacle(`${label(dangling)} is a link to nothing`, 'Create its target, or delete the link.');
  const stray = links.find((link) => {
    if (!isCommittedLink(project, link)) return false;
    const target = placeOf(project, link);
    return !target || !placeOf(project, path) || !(statOf(link)?.isDirectory() || tracks(target));
  });
  if (!stray) return undefined;
  const reason = `${label(stray)} is a committed link that leads out of the repository's files, which orch does not follow`;
  return new Obstacle(reason, 'Replace it or delete it.');
}

export function sparseObstacle(folder: string): Obstacle {
  return new Obstacle(
    `this sparse checkout leaves out the team's ${folder}`,
    `At the top of the work tree, run: git sparse-checkout add ${shellWord(folder)}`,
  );
}

/** Why `path` can be neither read nor written. A link under `.orchestration` is an error for all hosts, and throws. */
export function obstacleTo(project: Project, path: string): Obstacle | undefined {
  const label = (one: string): string => toPosix(relative(project.root, one));
  const link = linkObstacle(project, unlinked(project, path), label);
  if (link || statOf(path)?.isFile()) return link;
  const nearest = [...ancestors(path)].find((one) => existsSync(one)) ?? path;
  if (nearest === path) return new Obstacle(`${label(path)} is not a file`, 'Move it away.');
  if (!statOf(nearest)?.isDirectory())
    return new Obstacle(`${label(nearest)} is a file, where a folder is needed`, 'Delete it or move it away.');
  const place = placeOf(project, path);
  return place && isLeftOut(place)
    ? sparseObstacle(place.name.includes('/') ? posix.dirname(place.name) : place.name)
    : undefined;
}

/** A file is replaced by a rename, which needs write access to its folder. */
export function readOnlyObstacle(path: string): Obstacle | undefined {
  const folder = [...ancestors(dirname(realPath(path)))].find((dir) => existsSync(dir)) ?? path;
  try {
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch {
    return new Obstacle(`${folder} cannot be written to`, 'Give your user write access to it.');
  }
}
