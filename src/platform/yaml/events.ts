/** js-yaml's events, and syntax errors in words that say what to change. */
import type { Event, YAMLException } from 'js-yaml';
import { InputError } from '../errors.js';
import { yaml } from '../libraries.cjs';
import { splitLines } from '../text.js';

export const QUOTE_GLOBS = 'a glob that starts with * or ! must be in quotes';

const MAX_DEPTH = 32;
const LONE_CLOSER = /[\]}](?<=^ *.)(?=[\]}, ]*(#.*)?$)/gm;
const PADDING = ' '.repeat(16);

/** The parser often stumbles a line or more after these. */
const LIKELY_CAUSES: [RegExp, string][] = [
  [/^(<{7}|={7}|>{7})( |$)/m, 'an unresolved merge conflict'],
  [/^```/m, 'a Markdown code fence; remove it'],
  [/^ *\t+ *[^\s#]/m, 'a tab in the indentation; use spaces'],
  [/^[ -]*([\w-]+:)?\u00a0/m, 'a no-break space; use an ordinary one'],
];

/** Its message begins with a line's number, and lacks the file's name. */
class LineError extends InputError {}

/** Runs `read`, and puts the file's name in front of what `failAt` says. */
export function inFile<T>(label: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof LineError ? new InputError(`${label}:${error.message}`) : error;
  }
}

export function failAt(text: string, offset: number, cause: string): never {
  throw new LineError(`${splitLines(text.slice(0, Math.max(0, offset))).length}: ${cause}`);
}

/** People close a `[` under its key. The standard forbids that, and most parsers allow it. Offsets stay those of `text`. */
function withClosersIndented(text: string): Event[] {
  const padded = [...text.matchAll(LONE_CLOSER)].map(({ index }, count) => index + count * PADDING.length);
  const original = (offset: number): number =>
    offset - (padded.findLastIndex((at) => at < offset) + 1) * PADDING.length;
  return yaml()
    .parseEvents(text.replace(LONE_CLOSER, `${PADDING}$&`), { maxDepth: MAX_DEPTH })
    .map((event) => {
      const offsets = Object.entries(event).filter(([field]) => /(start|end)$/i.test(field));
      return { ...event, ...Object.fromEntries(offsets.map(([field, offset]) => [field, original(Number(offset))])) };
    });
}

function explain(text: string, { mark, reason }: YAMLException): never {
  for (const [sign, cause] of LIKELY_CAUSES) {
    const offset = text.search(sign);
    if (offset >= 0) failAt(text, offset, `invalid YAML: ${cause}`);
  }
  const line = splitLines(text)[mark?.line ?? 0] ?? '';
  let hint = /(^|[\s[,])[*!]/.test(line) ? `; ${QUOTE_GLOBS}` : '';
  if (/^[ -]*[\w-]+: +[^\s"'[{#][^#]*:( |$)/.test(line)) hint = '; text with a colon in it must be in quotes';
  if (/"[^"]*\\/.test(line)) hint = '; inside double quotes, write paths with / rather than \\';
  throw new LineError(`${(mark?.line ?? 0) + 1}: invalid YAML: ${reason}${hint}`);
}

export function eventsOf(text: string, lenient: boolean = false): Event[] {
  try {
    return lenient ? withClosersIndented(text) : yaml().parseEvents(text, { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!(error instanceof yaml().YAMLException)) throw error;
    return !lenient && error.reason === 'deficient indentation' ? eventsOf(text, true) : explain(text, error);
  }
}
