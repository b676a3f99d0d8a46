import { claude } from './claude/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { gemini } from './gemini/index.js';
import type { Host } from './host.js';
import { kilo, opencode } from './opencode/index.js';
import { roo } from './roo/index.js';

/** Every host. A transcript goes to the first that recognises it. */
export const HOSTS: readonly Host[] = [claude, codex, opencode, kilo, roo, gemini, copilot];

export const DEFAULT_HOST: Host = claude;

/** The default host's stand-in, for the demo. */
export { type Reply, ScriptedSession } from './claude/scripted.js';

export const nameOf = ({ dialect }: Host): string => dialect.name;

export function hostNamed(name: string | undefined): Host | undefined {
  return HOSTS.find((host) => nameOf(host) === name);
}
