import { isForeignPath } from '../analysis/secrets/foreign-paths.js';
import { MASK, type MaskOptions, maskName, maskText } from '../analysis/secrets/mask.js';
import { isObject } from '../platform/json.js';
import { sha256 } from '../platform/sha256.js';
import { clip } from '../platform/text.js';

const MAX_NAME = 128;
const MAX_TEXT = 500;

/** Fields whose values `orch` chooses or computes itself. Every other string is masked. */
const OWN = new Set(
  'id at by lesson stumble marks hash fingerprint before after otherSession mode type kind status outcome action answer reason source pattern person suggestion session agent callId subagent syntax'.split(
    ' ',
  ),
);
const NAMES = new Set(['tool', 'host', 'model', 'agentType', 'intent', 'otherIntent', 'rule', 'branch']);
const PATHS = new Set(['files', 'dir', 'path', 'paths', 'edit', 'read', 'commit']);
const COMMANDS = new Set(['command', 'run', 'unless_passed']);
/** As in `app/\[x\]`, which is no path of Windows. */
const GLOB_ESCAPE = /\\(?=[[\]()])/g;

type Rewrite = (text: string, sort: 'name' | 'path' | 'command' | 'text') => string;

/** A copy of `value` with every string that came from outside rewritten and capped, and undefined fields dropped. */
export function rewriteStrings<T>(value: T, rewrite: Rewrite, field: string = ''): T {
  if (typeof value === 'string') {
    if (OWN.has(field)) return value;
    if (NAMES.has(field)) return clip(rewrite(value, 'name'), MAX_NAME) as T;
    return clip(rewrite(value, PATHS.has(field) ? 'path' : COMMANDS.has(field) ? 'command' : 'text'), MAX_TEXT) as T;
  }
  if (Array.isArray(value)) return value.map((item) => rewriteStrings(item, rewrite, field)) as T;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key in value) if (value[key] !== undefined) copy[key] = rewriteStrings(value[key], rewrite, key);
  return copy as T;
}

/** The one door into the ledger: a field added later is masked as free text unless it is listed above. */
export function redact<T>(draft: T, options: MaskOptions): T {
  return rewriteStrings(draft, (text, sort) => {
    if (sort === 'command' || sort === 'text') return maskText(text, { ...options, isProse: sort === 'text' });
    return sort === 'path' && isForeignPath(text.replace(GLOB_ESCAPE, '')) ? MASK : maskName(text, options);
  });
}

/** A host's id as it may be stored. An odd one is hashed instead of masked, so that two never become one. */
export function storableId(id: string): string {
  return id.length <= MAX_NAME && /^[\w.:|#-]+$/.test(id) && maskName(id) === id ? id : sha256(id).slice(0, 32);
}
