/** Finds what the wiring names, or a stand-in for it: a version manager moves Node, and global packages with it. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { type Wiring, wiringOf } from '../protocol.js';

const PROBE_MS = 5000;
const OTHER_NODE = { ORCH_OTHER_NODE: '1' };

/** Commands that can be started now, and the variables to add for them. */
export interface Launch extends Wiring {
  variables?: Record<string, string>;
}

/** A relative entry of the PATH would run a program of the repository's. */
function onPath(name: string): string[] {
  const dirs = (process.env.PATH ?? '').split(delimiter).filter((dir) => isAbsolute(dir));
  return dirs.map((dir) => join(dir, name)).filter((path) => existsSync(path));
}

/** An older Node lacks this function. */
function isRecent(node: string): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { timeout: PROBE_MS, killSignal: 'SIGKILL', windowsHide: true } as const;
    execFile(node, ['-e', 'process.getBuiltinModule("fs")'], options, (error) => resolve(!error));
  });
}

async function otherNode(): Promise<string | undefined> {
  for (const node of onPath(process.platform === 'win32' ? 'node.exe' : 'node')) {
    if (await isRecent(node).catch(() => false)) return node;
  }
  return undefined;
}

export function isInstalled({ hook, shared }: Pick<Wiring, 'hook' | 'shared'>): boolean {
  return shared ? onPath('orch').length > 0 : hook.slice(0, 2).every((path) => existsSync(path));
}

/** Undefined when there is nothing to run. */
export async function launchOf(wiring: Wiring): Promise<Launch | undefined> {
  if (isInstalled(wiring)) return wiring;
  if (wiring.shared) return undefined;
  const { host, user } = wiring;
  const [[wired = '', hook = ''], [, cli = '']] = [wiring.hook, wiring.child];
  const node = existsSync(hook) ? await otherNode() : undefined;
  if (node) return { ...wiringOf(host, { node, cli, hook }, user), variables: OTHER_NODE };
  const global = wiringOf(host, undefined, user);
  return isInstalled(global) ? { ...global, variables: existsSync(wired) ? {} : OTHER_NODE } : undefined;
}

/** What the person is told when there is nothing to run. Undefined for a shared plugin, as a teammate need not have `orch`. */
export function movedNotice({ shared, user }: Wiring): string | undefined {
  const init = user ? 'orch init --user' : 'orch init';
  return shared ? undefined : `orch or Node has moved, so nothing is recorded. Run "${init}" again.`;
}

/** `findProject` would bring in a package, which the plugin cannot import from where it lies. */
export function isInProject(dir: string): boolean {
  return existsSync(join(dir, '.orchestration')) || (dirname(dir) !== dir && isInProject(dirname(dir)));
}
