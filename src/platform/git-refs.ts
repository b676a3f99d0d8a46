/**
 * Refs and reflogs, in either of git's formats. Files are read. A reftable is left to git, which is asked again only
 * when the tables have changed.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSlice, statOf, unlessMissing } from './files.js';
import { gitAnswer } from './git.js';
import type { Repository } from './repository.js';

/** What `HEAD` holds when the refs are not files beside it. */
const STUB = 'ref: refs/heads/.invalid';
/** Git replaces this file at each change of a ref. A linked work tree has one more, for its `HEAD` and the like. */
const TABLES = 'reftable/tables.list';

export function textIn(dir: string, name: string): string | undefined {
  return unlessMissing(() => readFileSync(join(dir, name), 'utf8').trim());
}

const hasReftable = ({ gitDir }: Repository): boolean => textIn(gitDir, 'HEAD') === STUB;

/** By git folder. */
const remembered = new Map<string, { tables: string; answers: Map<string, string> }>();

function ask({ top, gitDir, commonDir }: Repository, args: readonly string[]): string | undefined {
  const tables = [gitDir, commonDir].map((dir) => textIn(dir, TABLES) ?? '').join('');
  const held = remembered.get(gitDir);
  const answers = tables !== '' && held?.tables === tables ? held.answers : new Map<string, string>();
  remembered.set(gitDir, { tables, answers });
  const answer = answers.get(args.join(' ')) ?? gitAnswer(top, args)?.trim();
  if (answer !== undefined) answers.set(args.join(' '), answer);
  return answer;
}

/** The full name of the branch that `HEAD` names. Empty when it is detached, and undefined when git cannot say. */
export function headRef(repository: Repository): string | undefined {
  const head = textIn(repository.gitDir, 'HEAD');
  return head === STUB ? ask(repository, ['symbolic-ref', '-q', 'HEAD']) : (/^ref: (.+)/.exec(head ?? '')?.[1] ?? '');
}

/** The file that changes at a switch of branch. */
export function headFile(repository: Repository): string {
  return join(repository.gitDir, hasReftable(repository) ? TABLES : 'HEAD');
}

/** Changes whenever `HEAD` moves. */
export function headStamp({ gitDir }: Repository): string {
  const [head, log] = ['HEAD', 'logs/HEAD'].map((name) => statOf(`${gitDir}/${name}`));
  const tables = log ? '' : (textIn(gitDir, TABLES) ?? '');
  return `${head?.mtimeMs} ${head?.size},${log?.mtimeMs} ${log?.size}${tables}`;
}

/** No commit was made here after this time. Undefined where git keeps no file that says. */
export function lastMovedMs({ gitDir, commonDir }: Repository): number | undefined {
  const logged = statOf(join(gitDir, 'logs/HEAD'));
  if (logged) return logged.mtimeMs;
  const times = [gitDir, commonDir].flatMap((dir) => statOf(join(dir, TABLES))?.mtimeMs ?? []);
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Whether the work tree has a ref such as `REVERT_HEAD`. */
export function hasPseudoRef(repository: Repository, name: string): boolean {
  if (!hasReftable(repository)) return existsSync(join(repository.gitDir, name));
  const found = ask(repository, ['rev-parse', '-q', '--verify', '--symbolic-full-name', name]);
  // A branch or a tag may have the name too.
  return found === name;
}

/** Whether the clone has a stash. True also when git cannot say. */
export function hasStash(repository: Repository): boolean {
  if (hasReftable(repository)) return ask(repository, ['rev-parse', '-q', '--verify', 'refs/stash']) !== '';
  return (statOf(join(repository.commonDir, 'logs', 'refs', 'stash'))?.size ?? 0) > 0;
}

/** When the branch was made, to the second, or 0 if its reflog does not say. It tells a branch from an older namesake. */
export function createdMs(repository: Repository | undefined, branch: string): number {
  if (!repository || !branch.startsWith('refs/')) return 0;
  if (hasReftable(repository)) {
    const walk = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%gd %gs'];
    const log = ask(repository, [...walk, '--ignore-missing', branch, '--']) ?? '';
    return Number(/@\{(\d+)\} branch: Created from.*$/.exec(log)?.[1] ?? 0) * 1000;
  }
  const start = unlessMissing(() => readSlice(join(repository.commonDir, 'logs', branch), 0, 512));
  return Number(/^.*> (\d+) \S+\tbranch: Created from/.exec(String(start))?.[1] ?? 0) * 1000;
}
