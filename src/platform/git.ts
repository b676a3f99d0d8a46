const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

/** Git's output, or undefined when it fails or is not installed. Never takes the index lock unasked. */
export function gitBytes(
  cwd: string,
  args: readonly string[],
  input?: string,
  timeoutMs: number = TIMEOUT_MS,
  env: NodeJS.ProcessEnv = process.env,
): Buffer | undefined {
  // Loaded here because few hook calls need it, and it slows the start of all.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', ['--no-optional-locks', '-c', 'core.quotePath=false', ...args], {
    cwd,
    env,
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: timeoutMs,
    windowsHide: true,
  });
  return result.status === 0 ? result.stdout : undefined;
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

/** Those of `paths` that git ignores. A tracked file is never among them. */
export function ignoredAmong(cwd: string, paths: readonly string[]): string[] {
  const spelled = paths.map((path) => `./${path}\0`).join('');
  return gitLines(cwd, ['check-ignore', '-z', '--stdin'], spelled).map((path) => path.slice(2));
}
