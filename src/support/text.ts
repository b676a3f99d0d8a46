/** Decodes a file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const bigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0 && second !== undefined);
  const even = bytes.subarray(0, bytes.length - (bytes.length % 2));
  let text: string;
  if (littleEndian) text = even.toString('utf16le');
  else if (bigEndian) text = Buffer.from(even).swap16().toString('utf16le');
  else text = bytes.toString();
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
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

/** Orders by code unit, so that every machine agrees whatever its locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** `inProgress`, `IN_PROGRESS` and `in-progress` all give `inprogress`. */
export function looseKey(word: string): string {
  return word.toLowerCase().replace(/[\s_-]+/g, '');
}
