import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An older git ignores the setting, and the scenarios would pass on files. */
export default function requireReftable() {
  const dir = mkdtempSync(join(tmpdir(), 'orch-test-'));
  spawnSync('git', ['init', '-q', dir], { env: { PATH: process.env.PATH, GIT_DEFAULT_REF_FORMAT: 'reftable' } });
  const hasReftable = existsSync(join(dir, '.git', 'reftable'));
  rmSync(dir, { recursive: true });
  if (hasReftable) return;
  const found = spawnSync('git', ['--version'], { encoding: 'utf8' }).stdout?.trim() ?? 'no git';
  throw new Error(
    `"npm run test:git" needs a git with reftable (2.45 or later) first on the PATH, and found ${found}.`,
  );
}
