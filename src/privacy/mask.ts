import { findAssignments } from './assignments.js';
import { findClientSecrets } from './clients.js';
import { findEmails } from './emails.js';
import { findRandomWords } from './entropy.js';
import { findHeaders } from './headers.js';
import { anchorPaths, shortenPaths } from './paths.js';
import { hide, MASK, type Span } from './spans.js';
import { findKeyBlocks, findTokens } from './tokens.js';
import { findUrlSecrets } from './urls.js';

export { MASK };

/** Neither function reads or returns more than this many UTF-16 code units. */
export const MAX_TEXT_CHARS = 8192;

const MAX_PASSES = 8;
const CUT_MARK = '…';

export interface MaskOptions {
  /** The project's own patterns. Each whole match is masked. Their running time is their author's concern. */
  patterns?: readonly RegExp[];
  /** The project folder. Paths under it become relative. */
  root?: string;
  /** The home folder. Paths under it start with `~`. */
  home?: string;
}

/**
 * Makes free text fit to commit: commands, test names, search patterns, lessons.
 * Masks secrets and e-mail addresses and removes absolute paths. Idempotent, and never throws.
 * Shorten the result, not the input: half a secret is no longer recognised.
 */
export function maskText(text: string, options: MaskOptions = {}): string {
  return settle(text, (whole) => {
    // Anchoring comes first, since the project folder's own name may look random.
    const anchored = anchorPaths(whole, options.root, options.home);
    const lower = anchored.toLowerCase();
    const spans = findKnown(anchored, options).concat(
      findKeyBlocks(anchored),
      findAssignments(anchored, lower),
      findHeaders(anchored, lower),
      findUrlSecrets(anchored),
      findClientSecrets(anchored, anchored.endsWith(CUT_MARK)),
      findRandomWords(anchored),
    );
    return shortenPaths(hide(anchored, spans));
  });
}

/**
 * Masks a relative path, a tool or model name, or a host's id: known token shapes, e-mail addresses
 * and project patterns only, because ids are random by design. Idempotent, and never throws.
 */
export function maskName(name: string, options: MaskOptions = {}): string {
  return settle(name, (whole) => hide(whole, findKnown(whole, options)));
}

function findKnown(text: string, { patterns }: MaskOptions): Span[] {
  const spans = findTokens(text).concat(findEmails(text));
  for (const pattern of patterns ?? []) {
    // A copy, so that neither a missing `g` nor a stale `lastIndex` lets a match slip by.
    for (const match of text.matchAll(new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, '')}g`))) {
      spans.push({ start: match.index, end: match.index + match[0].length });
    }
  }
  return spans;
}

/** Repeats a pass until nothing changes, which makes it idempotent. Whatever fails or will not settle is masked whole. */
function settle(text: string, pass: (text: string) => string): string {
  try {
    let current = text;
    for (let count = 0; count < MAX_PASSES; count++) {
      const next = pass(current.length > MAX_TEXT_CHARS ? cut(current) : current);
      if (next === current) return current;
      current = next;
    }
    return MASK;
  } catch {
    return MASK;
  }
}

/** Cuts between words. A quote or key block that is left open is then masked to the end. */
function cut(text: string): string {
  let end = MAX_TEXT_CHARS - MASK.length - 4;
  while (end >= 0 && text.charCodeAt(end) > 32) end--;
  return text.slice(0, end + 1) + CUT_MARK;
}
