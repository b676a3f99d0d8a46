/** A list or object nested deeper is emptied. */
const MAX_DEPTH = 128;
/** Past this many values, lists and objects below the second level are cut short; past twice as many, all are. */
const MAX_VALUES = 100_000;

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
/** Setting this bit turns a square bracket into a curly one. */
const CURLY = 0x20;
const [OPEN, CLOSE] = [0x7b, 0x7d];

function endOfString(text: string, open: number): number {
  const quote = text.indexOf('"', open + 1);
  if (quote >= 0 && text.charCodeAt(quote - 1) !== BACKSLASH) return quote;
  let at = open + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}

/** Where the list or object that holds position `from` closes. */
function endOfContainer(text: string, from: number): number {
  let depth = 1;
  for (let at = from; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) at = endOfString(text, at);
    else if ((char | CURLY) === OPEN) depth++;
    else if ((char | CURLY) === CLOSE && --depth === 0) return at;
  }
  return text.length;
}

/**
 * Cuts JSON down to what can be parsed in bounded memory: `{}` is two characters as text and some sixty bytes once
 * parsed. Strings stay whole, and the outer levels, which say what a payload is, are the last to lose anything.
 */
export function pruneJson(text: string): string {
  let pruned = '';
  let copiedTo = 0;
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) at = endOfString(text, at);
    else if ((char | CURLY) === CLOSE) depth--;
    else if (char === COMMA || (char | CURLY) === OPEN) {
      if (char !== COMMA) depth++;
      if (++values <= (depth > 2 ? MAX_VALUES : 2 * MAX_VALUES) && depth <= MAX_DEPTH) continue;
      pruned += text.slice(copiedTo, char === COMMA ? at : at + 1);
      copiedTo = endOfContainer(text, at + 1);
      at = copiedTo - 1;
    }
  }
  return pruned + text.slice(copiedTo);
}
