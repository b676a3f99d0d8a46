import type { LedgerEvent } from '../../events/types.js';
import { flawOf } from '../../events/validate.js';
import { EVENT_TYPES } from '../../events/validators.generated.js';
import type { JsonObject } from '../../platform/json.js';
import { isObject, parseOrUndefined } from '../../platform/json.js';
import { shortHash } from '../../platform/sha256.js';
import { clip } from '../../platform/text.js';

/** A kill can tear a long write, and readers hold one line at a time. */
export const MAX_LINE_BYTES = 64 * 1024;
/** How every line that `orch` writes begins. */
const LINE_START = '{"v":';

const PREV_DIGITS = 8;
const HASH_SUFFIX_LENGTH = ',"hash":""}'.length + shortHash('').length;
const CHAIN_LENGTH = ',"prev":""'.length + PREV_DIGITS + HASH_SUFFIX_LENGTH;

export interface EventLine {
  kind: 'event';
  event: LedgerEvent;
  prev: string | undefined;
  hash: string | undefined;
  text: string;
}

export interface DamagedLine {
  kind: 'torn' | 'garbled' | 'conflict' | 'invalid' | 'newer';
  detail: string;
  /** Where a newer event stands in its session, so that it is not taken for a gap. */
  place?: { session: string; seq: number };
}

export function linkTo(hash: string | undefined): string | undefined {
  return hash?.slice(0, PREV_DIGITS);
}

function bodyOf(event: LedgerEvent): string {
  const flaw = flawOf(event);
  if (flaw) throw new Error(`refused to write a ${event.type} event: ${flaw}`);
  const body = JSON.stringify({ ...event, prev: undefined });
  if (Buffer.byteLength(body) + CHAIN_LENGTH > MAX_LINE_BYTES) {
    throw new Error(`refused to write a ${event.type} event of more than ${MAX_LINE_BYTES} bytes`);
  }
  return body;
}

const withoutHash = (text: string): string => `${text.slice(0, -HASH_SUFFIX_LENGTH)}}`;

/**
 * Lines chained on to the one whose hash is `after`. Throws on an event that breaks the schema. A string is a line
 * from another segment. If it does not match its hash it stays as it is, so that moving it cannot cover up damage.
 */
export function encodeLines(
  entries: readonly (LedgerEvent | string)[],
  after?: string,
): { text: string; hash: string | undefined } {
  let text = '';
  let hash = after;
  for (const entry of entries) {
    if (typeof entry === 'string' && !entry.endsWith(`"${shortHash(withoutHash(entry))}"}`)) {
      text += `${entry}\n`;
      hash = /"hash":"(\w+)"}$/.exec(entry)?.[1] ?? hash;
      continue;
    }
    const bare = typeof entry === 'string' ? withoutHash(entry).replace(/,"prev":"\w+"}$/, '}') : bodyOf(entry);
    const body = hash ? `${bare.slice(0, -1)},"prev":"${linkTo(hash)}"}` : bare;
    hash = shortHash(body);
    text += `${body.slice(0, -1)},"hash":"${hash}"}\n`;
  }
  return { text, hash };
}

function unreadable(text: string): DamagedLine {
  if (/^(<{7}|={7}|>{7}|\|{7})/.test(text)) return { kind: 'conflict', detail: 'a merge conflict marker' };
  const begunByUs = text.startsWith(LINE_START) || LINE_START.startsWith(text);
  return begunByUs && !/"hash":"\w+"}$/.test(text)
    ? { kind: 'torn', detail: 'a line cut short, as by a crash or a full disk' }
    : { kind: 'garbled', detail: 'not JSON' };
}

function newer({ v, type, session, seq }: JsonObject): DamagedLine {
  const place = typeof session === 'string' && typeof seq === 'number' ? { session, seq } : undefined;
  return { kind: 'newer', detail: `version ${v} of ${clip(String(type), 40)}`, place };
}

/** Undefined for a blank line. A byte order mark and a carriage return count as blank space. */
export function decodeLine(raw: string | null): EventLine | DamagedLine | undefined {
  if (raw === null) return { kind: 'garbled', detail: `longer than ${MAX_LINE_BYTES} bytes` };
  const text = raw.trim();
  if (text === '') return undefined;
  const value = parseOrUndefined(text);
  if (!isObject(value)) return unreadable(text);
  const known = EVENT_TYPES.get(value.type);
  if (typeof value.v === 'number' && value.v > (known?.version ?? 1)) return newer(value);
  // The same text, but the copy that V8 can compare by its address, as every fold does many times.
  value.type = known?.name ?? value.type;
  const flaw = flawOf(value);
  if (flaw) return { kind: 'invalid', detail: `the event ${flaw.startsWith('"') ? 'field ' : ''}${flaw}` };
  const { prev, hash } = value as { prev?: string; hash?: string };
  // Blanked rather than deleted, which would slow every later use of the object.
  value.prev = undefined;
  value.hash = undefined;
  return { kind: 'event', event: value as unknown as LedgerEvent, prev, hash, text };
}

/** Whether the line still matches its hash. Spacing that a formatter added does not count as a change. */
export function isIntact({ text, event, prev, hash }: EventLine): boolean {
  return shortHash(withoutHash(text)) === hash || shortHash(JSON.stringify({ ...event, prev })) === hash;
}
