import type { SpawnSyncReturns } from 'node:child_process';
import { codeOf } from './errors.js';
import { gitEnvironment } from './git-environment.js';
import type { Repository } from './repository.js';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
/** The status with which git gives up. */
const FATAL = 128;

let hasFailed = false;

/** Whether git gave up, or could not be started, the last time that it was run. */
export const hasGitJustFailed = (): boolean => hasFailed;

/** Never takes the index lock unasked. */
export function runGit(
  cwd: string,
  args: readonly string[],
  input?: string,
  timeoutMs: number = TIMEOUT_MS,
  env: NodeJS.ProcessEnv = process.env,
): SpawnSyncReturns<Buffer> {
  // Loaded here because few hook calls need it, and it slows the start of all.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', ['--no-optional-locks', '-c', 'core.quotePath=false', ...args], {
    cwd,
    env: gitEnvironment(cwd, env),
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: timeoutMs,
    windowsHide: true,
  });
  const isFatal = result.status === FATAL || ['ENOENT', 'EACCES'].includes(codeOf(result.error) ?? '');
  // `git config` also works in a repository that git refuses.
  hasFailed = isFatal || (hasFailed && args[0] === 'config');
  return result;
}

/** Git's output, or undefined when it fails or is not installed. */
export function gitBytes(...call: Parameters<typeof runGit>): Buffer | undefined {
  const { status, stdout } = runGit(...call);
  return status === 0 ? stdout : undefined;
}

/** For a command that exits 1 to say no, which gives the empty string. Undefined when git cannot say. */
export function gitAnswer(cwd: string, args: readonly string[]): string | undefined {
  const { status, stdout } = runGit(cwd, args);
  return status === 0 || status === 1 ? stdout.toString() : undefined;
}

export function git(cwd: string, args: readonly string[], input?: string): string | undefined {
  return gitBytes(cwd, args, input)?.toString();
}

export function gitLines(cwd: string, args: readonly string[], input?: string): string[] {
  return (git(cwd, args, input) ?? '').split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
}

export function isTracked(cwd: string, path: string): boolean {
  return gitLines(cwd, ['--literal-pathspecs', 'ls-files', '--', path]).length > 0;
}

/** As `isTracked`, but true also when git cannot say. For a file that must be left alone if it is git's. */
export function mayBeTracked({ root, repository }: { root: string; repository?: Repository }, path: string): boolean {
  return repository !== undefined && git(root, ['--literal-pathspecs', 'ls-files', '--', path]) !== '';
}

/** Those of `paths` that git ignores. A tracked file is never among them. */
export function ignoredAmong(cwd: string, paths: readonly string[]): string[] {
  const spelled = paths.map((path) => `./${path}\0`).join('');
  return gitLines(cwd, ['check-ignore', '-z', '--stdin'], spelled).map((path) => path.slice(2));
}
