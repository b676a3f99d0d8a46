/** Why git will not work in a repository at all. `orch` says so and never works around it. */
import { codeOf, InputError } from './errors.js';
import { runGit } from './git.js';
import type { Repository } from './repository.js';
import { shellWord } from './shell-word.js';
import { clip } from './text.js';

const TIMEOUT_MS = 2000;
const MAX_CAUSE_CHARS = 200;

export interface GitObstacle {
  message: string;
  fix: string;
}

function fixFor(cause: string, { top }: Repository): string {
  if (/dubious ownership|unsafe repository/.test(cause))
    return `If you trust its owner, run: git config --global --add safe.directory ${shellWord(top.replaceAll('\\', '/'))}`;
  if (/repository extension|repo version|extensions\./.test(cause)) return 'Put a newer git first on the PATH.';
  return /config/.test(cause) ? "Correct that in git's config." : 'Run "git status" for more.';
}

/** Git's own words, without its advice. */
function causeIn(stderr: string): string {
  const errors = stderr.match(/^(?:fatal|error): .*(?:\n\t.*)*/gm) ?? [stderr];
  return errors
    .map((error) => error.replace(/^(fatal|error): /, ''))
    .join('; ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Starts git to find out. Undefined when it works, or is only slow. */
export function gitObstacle(repository: Repository | undefined): GitObstacle | undefined {
  if (!repository) return undefined;
  // This needs the repository, its config and its index, and prints nothing.
  const args = ['ls-files', '--', '.git'];
  const { status, stderr, error } = runGit(repository.top, args, undefined, TIMEOUT_MS, {
    ...process.env,
    LC_ALL: 'C',
  });
  if (status === 0 || codeOf(error) === 'ETIMEDOUT') return undefined;
  if (error) {
    const message = codeOf(error) === 'ENOENT' ? 'git is not on the PATH' : `git cannot be started (${codeOf(error)})`;
    return { message, fix: 'Install git, or add its folder to the PATH.' };
  }
  const cause = causeIn(stderr.toString()) || `it ended with status ${status}`;
  return { message: `git refuses this repository: ${clip(cause, MAX_CAUSE_CHARS)}`, fix: fixFor(cause, repository) };
}

export const explainObstacle = ({ message, fix }: GitObstacle): string => `${message}. ${fix}`;

/** For work that would draw wrong conclusions from git's silence. Throws an `InputError` with the cause and the fix. */
export function requireGit(repository: Repository | undefined): void {
  const obstacle = gitObstacle(repository);
  if (obstacle) throw new InputError(explainObstacle(obstacle));
}
