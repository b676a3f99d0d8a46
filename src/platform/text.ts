import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Decodes UTF-8, or what a byte-order mark names. */
export function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\n|\r/);
}

/** Cuts to at most `max` UTF-16 units, never inside a surrogate pair. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const last = text.charCodeAt(max - 2);
  return `${text.slice(0, last >= 0xd800 && last <= 0xdbff ? max - 2 : max - 1)}…`;
}

/** One line with nothing that a terminal would act on or that would reorder the text. */
export function oneLine(text: string): string {
  return text
    .replace(/[\t\n\r\u2028\u2029]+/g, ' ')
    .replace(/[^ -~\u00a0-\u200d\u2010-\u2029\u202f-\u2065\u206a-\uffff]/g, '\ufffd');
}

export function plural(count: number, noun: string, many: string = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : many}`;
}

/** `12,345`, without the start-up cost of `Intl`. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `a, b, c and 2 more`. */
export function listed(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

const MINUTES_IN = { day: 24 * 60, hour: 60, minute: 1 };

/** `5 minutes ago`, for an ISO time. */
export function ago(at: string): string {
  const minutes = (Date.now() - Date.parse(at)) / 60_000;
  const [unit, size] = Object.entries(MINUTES_IN).find(([, size]) => minutes >= size) ?? [];
  return unit && size ? `${plural(Math.floor(minutes / size), unit)} ago` : 'just now';
}

/** Orders by code unit, so that every machine agrees whatever its locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** `inProgress`, `IN_PROGRESS` and `in-progress` all give `inprogress`. */
export function looseKey(word: string): string {
  return word.toLowerCase().replace(/[\s_-]+/g, '');
}
