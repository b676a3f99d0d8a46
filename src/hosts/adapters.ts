import { claude } from './claude/adapter.js';
import { codex } from './codex/adapter.js';
import type { HookAdapter } from './host.js';
import { kilo, opencode } from './opencode/adapter.js';

/** The hosts that send payloads. Kept apart from their installers, which the hook's bundle does without. */
export const ADAPTERS: readonly HookAdapter[] = [claude, codex, opencode, kilo];

export function adapterFor(name: string | undefined): HookAdapter | undefined {
  return ADAPTERS.find((adapter) => adapter.dialect.name === name);
}

export const DEFAULT_ADAPTER: HookAdapter = claude;
