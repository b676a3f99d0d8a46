/** Reads the files in which people instruct their agents. */
import type { Dirent } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { codeOf, InputError, messageOf } from '../../platform/errors.js';
import { readText, statOf } from '../../platform/files.js';
import { entriesOf } from '../../platform/glob.js';
import { groupBy, unique } from '../../platform/lists.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { compareText } from '../../platform/text.js';

const MAX_FILE_BYTES = 256 * 1024;
const MAX_FILES = 50;

export interface InstructionFile {
  /** From the project's root, in the letter case that it has on disk. */
  path: string;
  text: string;
}

type Skip = (why: string) => void;

const labelOf = ({ root }: Project, path: string): string => toPosix(relative(root, path));

/** Whether `path` leads to a place in the work tree, and not among git's own files. */
function staysInside({ root, prefix }: Project, path: string): boolean {
  const top = join(root, prefix.replace(/[^/]+/g, '..'));
  const way = relative(realPath(top), realPath(path));
  return !isAbsolute(way) && !way.split(sep).some((name) => /^(\.\.|\.git)$/i.test(name));
}

/** The paths that `name` stands for, in any letter case. After a last slash come the Markdown files of the folder. */
function pathsOf(project: Project, name: string, skip: Skip): string[] {
  let paths = [project.root];
  for (const part of name.toLowerCase().split('/')) {
    const isWanted = (entry: Dirent): boolean =>
      part === '' ? /\.md$/i.test(entry.name) : entry.name.toLowerCase() === part;
    const found = paths.flatMap((folder) =>
      entriesOf(folder)
        .filter(isWanted)
        .map((entry) => join(folder, entry.name)),
    );
    paths = found.sort(compareText).filter((path) => {
      const isInside = staysInside(project, path);
      if (!isInside) skip(`${labelOf(project, path)}: is a link that leads out of the repository, so it is not read`);
      return isInside;
    });
  }
  return paths;
}

/** Each file once, however many links lead to it. `skip` is told of every file that is left out, and why. */
export function readInstructions(project: Project, names: readonly string[], skip: Skip): InstructionFile[] {
  const paths = unique(names).flatMap((name) => pathsOf(project, name, skip));
  const distinct = [...groupBy(paths, (path) => realPath(path)).values()].flatMap((same) => same.slice(0, 1));
  if (distinct.length > MAX_FILES) skip(`only the first ${MAX_FILES} of ${distinct.length} instruction files are read`);
  return distinct.slice(0, MAX_FILES).flatMap((absolute) => {
    const path = labelOf(project, absolute);
    try {
      return statOf(absolute)?.isFile() ? { path, text: readText(absolute, MAX_FILE_BYTES, path) ?? '' } : [];
    } catch (error) {
      if (!(error instanceof InputError) && !codeOf(error)) throw error;
      skip(`${messageOf(error)}, so it is not read`);
      return [];
    }
  });
}
