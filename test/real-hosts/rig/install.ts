import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';

/** Outside node_modules, so that `npm ci` does not throw away hundreds of megabytes. */
const CACHE = fileURLToPath(new URL('../../../.cache/hosts', import.meta.url));
const INSTALL_TIMEOUT_MS = 600_000;
const LOCK_POLL_MS = 500;

export interface Pin {
  name: string;
  version: string;
}

/**
 * Installs a package once and returns the node_modules that holds it. Any number of processes may ask at once.
 * Install scripts are not run, since they would have the network and the real home.
 */
export async function installPinned({ name, version }: Pin): Promise<string> {
  const target = join(CACHE, `${name.replace('/', '+')}@${version}`);
  if (!existsSync(target)) {
    await mkdir(CACHE, { recursive: true });
    const release = await lock(target, {
      realpath: false,
      stale: 60_000,
      retries: { retries: INSTALL_TIMEOUT_MS / LOCK_POLL_MS, factor: 1, minTimeout: LOCK_POLL_MS },
    });
    try {
      if (!existsSync(target)) await install(`${name}@${version}`, target);
    } finally {
      await release();
    }
  }
  return join(target, 'node_modules');
}

/** The target appears by rename, so one that exists is complete. */
async function install(spec: string, target: string): Promise<void> {
  const staging = `${target}.partial`;
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging);
  await writeFile(join(staging, 'package.json'), '{ "private": true }\n');
  const flags = ['--prefix', staging, '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund'];
  await promisify(execFile)('npm', ['install', spec, ...flags], { cwd: staging, timeout: INSTALL_TIMEOUT_MS });
  await rename(staging, target);
}
