/** npm does not read git's own exclude file, so it would ship the hosts' local files. */

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type GitPlace, isWithin } from '../../hosts/install/git-view.js';
import { toolFile } from '../../hosts/install/tool-file.js';
import { gitLines } from '../../platform/git.js';
import { ignoreLine } from '../../platform/git-exclude.js';
import { objectOf, parseOrUndefined, stringsOf } from '../../platform/json.js';
import { unique } from '../../platform/lists.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { type Project, toPosix } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';
import { type Finding, warning } from './finding.js';

/** In each folder npm reads `.npmignore`, or else `.gitignore`. Both have git's syntax, so git can judge them. */
const ignoreFileIn = (dir: string): string => (existsSync(join(dir, '.npmignore')) ? '.npmignore' : '.gitignore');

const matchesRules = (dir: string, path: string, rules: readonly string[]): boolean =>
  gitLines(dir, ['--literal-pathspecs', 'ls-files', '-o', '-i', ...rules, '--', path]).length > 0;

function isIgnoredIn(dir: string, path: string): boolean {
  const name = ignoreFileIn(dir);
  return existsSync(join(dir, name)) && matchesRules(dir, path, [`--exclude-per-directory=${name}`]);
}

/** Unlike in git, a `!` entry of `files` can take a file out of a folder that another entry names. */
function isListed(dir: string, path: string, files: readonly string[]): boolean {
  const namedBy = (entries: readonly string[]): boolean =>
    entries.length > 0 &&
    matchesRules(
      dir,
      path,
      entries.map((entry) => `--exclude=${entry.replace(/^!?(\.(?=\/))?/, '')}`),
    );
  return namedBy(files.filter((entry) => entry[0] !== '!')) && !namedBy(files.filter((entry) => entry[0] === '!'));
}

function checkPackage(project: Project, dir: string, paths: readonly string[]): Finding[] {
  const text = toolFile(join(dir, 'package.json'));
  const { files, private: isPrivate } = objectOf(parseOrUndefined(text ?? ''));
  if (text === undefined || isPrivate === true) return [];
  const listed = Array.isArray(files) ? stringsOf(files) : undefined;
  // A `files` field outranks the ignore file beside it.
  const hasSay = (folder: string): boolean => isWithin(dir, folder) && !(listed && folder === dir);
  const shipped = paths
    .filter((path) => isWithin(dir, path) && (!listed || isListed(dir, path, listed)))
    .filter((path) => ![...ancestors(dirname(path))].filter(hasSay).some((folder) => isIgnoredIn(folder, path)))
    .map((path) => toPosix(relative(dir, path)));
  if (shipped.length === 0) return [];
  const label = (name: string): string => toPosix(relative(project.root, join(dir, name)));
  const fix = listed
    ? `Add to "files" in ${label('package.json')}: ${shipped.map((name) => JSON.stringify(`!${name}`)).join(', ')}`
    : `Add to ${label(ignoreFileIn(dir))}, each on its own line: ${shipped.map(ignoreLine).join(' ')}`;
  const otherwise = isLocalOnly(project) ? 'Publish from a fresh clone. Or: ' : '';
  return [warning('npm', `"npm pack" would ship this machine's wiring`, otherwise + fix)];
}

export function checkNpm(project: Project, local: readonly GitPlace[]): Finding[] {
  const paths = local.map(({ top, name }) => join(top, name));
  return unique([project.root, project.repository?.top ?? project.root]).flatMap((dir) =>
    checkPackage(project, dir, paths),
  );
}
