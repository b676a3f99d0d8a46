/** Starting git costs half as much as starting Node, and most paths are plainly not ignored. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { statOf } from '../support/files.js';
import { git } from '../support/git.js';
import { readState, tryWriteState } from '../support/state-file.js';
import type { Repository } from './repository.js';

const MAX_RULES_BYTES = 64 * 1024;
/** How long a change to the system's configuration, or to an included file, can go unseen. */
const CONFIG_MS = 10 * 60_000;

const userFolder = (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');

/** `core.excludesFile`, as git last gave it. */
function configuredFile({ top, commonDir }: Repository, cache: string): string {
  const configs = [join(commonDir, 'config'), join(homedir(), '.gitconfig'), join(userFolder(), 'config')];
  const stamp = String(configs.map((path) => statOf(path)?.ctimeMs));
  const path = join(cache, 'excludes');
  const held = readState<{ stamp: string; atMs: number; file: string }>(path);
  if (held?.stamp === stamp && Math.abs(Date.now() - held.atMs) < CONFIG_MS) return resolve(homedir(), held.file);
  const named = git(top, ['config', '--path', '--get', 'core.excludesFile'])?.slice(0, -1);
  const file = named ? resolve(top, named) : join(userFolder(), 'ignore');
  tryWriteState(path, { stamp, atMs: Date.now(), file: relative(homedir(), file) });
  return file;
}

/** A rule can match only a path that holds each of its plain words. One that starts with `!` ignores nothing. */
function mayMatch(rule: string, path: string): boolean {
  if (rule === '' || rule === '\r' || rule.startsWith('#') || rule.startsWith('!')) return false;
  const plain = rule.includes('[') ? `${rule.slice(0, rule.indexOf('['))} ${rule.slice(rule.lastIndexOf(']'))}` : rule;
  return (plain.match(/[\w.~#-]+/g) ?? []).every((word) => path.includes(word));
}

function mayIgnore(file: string, path: string): boolean {
  const stats = statOf(file);
  if (!stats) return false;
  if (!stats.isFile() || stats.size > MAX_RULES_BYTES) return true;
  const rules = readFileSync(file, 'utf8').toLowerCase().split('\n');
  return rules.some((rule) => mayMatch(rule, path));
}

/** False proves that git does not ignore `path` (from the top of the work tree). True proves nothing. */
export function mayBeIgnored(repository: Repository, cache: string, path: string): boolean {
  const { top, gitDir, commonDir } = repository;
  // In a sparse checkout, git also takes rules from files that are not on the disk.
  if (existsSync(join(gitDir, 'info/sparse-checkout')) || existsSync(join(gitDir, 'config.worktree'))) return true;
  const folders = path.split('/');
  const files = folders.map((_, depth) => join(top, ...folders.slice(0, depth), '.gitignore'));
  const holdsRule = (file: string): boolean => mayIgnore(file, path.toLowerCase());
  try {
    return [...files, join(commonDir, 'info/exclude')].some(holdsRule) || holdsRule(configuredFile(repository, cache));
  } catch {
    return true;
  }
}
