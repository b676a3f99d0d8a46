import type { Dialect } from '../engine/signal.js';
import { claude } from './claude/adapter.js';
import { codex } from './codex/adapter.js';
import { gemini } from './gemini/adapter.js';
import type { HookAdapter } from './host.js';
import { kilo, opencode } from './opencode/adapter.js';
import { roo } from './roo/dialect.js';

/** The hosts that send payloads. Kept apart from their installers, which the hook's bundle does without. */
export const ADAPTERS: readonly HookAdapter[] = [claude, codex, opencode, kilo, gemini];

export function adapterFor(name: string | undefined): HookAdapter | undefined {
  return ADAPTERS.find((adapter) => adapter.dialect.name === name);
}

export const DEFAULT_ADAPTER: HookAdapter = claude;

/** Also knows the hosts that call the engine in process. */
export function dialectFor(name: string | undefined): Dialect {
  return [roo].find((dialect) => dialect.name === name) ?? (adapterFor(name) ?? DEFAULT_ADAPTER).dialect;
}
