import { lazy } from '../../platform/lists.js';
import type { TimeBudget } from '../../platform/time-budget.js';
import { anchorPaths } from './anchor-paths.js';
import { findAssignments } from './assignments.js';
import { findClientSecrets } from './clients.js';
import { findEmails } from './emails.js';
import { findEmbeddedPasswords } from './embedded.js';
import { findRandomWords, MIN_RANDOM_CHARS } from './entropy.js';
import { findFieldValues, findTypedText, TYPING_HINTS } from './fields.js';
import { findHeaders } from './headers.js';
import { NAME_HINTS } from './names.js';
import { findProjectPatterns } from './project-patterns.js';
import { findSettings, SETTER_HINTS } from './setters.js';
import { shortenPaths } from './shorten-paths.js';
import { hasAny, hide, MASK, type Span } from './spans.js';
import { findKeyBlocks, findTokens } from './tokens.js';
import { findUrlSecrets } from './urls.js';
import { findVariables } from './variables.js';
import { pipelinesOf } from './words.js';

export { MASK };

/** Longer text is cut to fit this many UTF-16 code units, and ends in `…`. */
export const MAX_TEXT_CHARS = 8192;

const MAX_PASSES = 8;
const CUT_MARK = '…';
const PATH_HINTS = ['/', '\\', '-Users-', '-home-', ':Users'];

type Finder = (text: string, options: MaskOptions) => Span[];
type Pass = (text: string, options: MaskOptions) => string;

export interface MaskOptions {
  /** The project's own patterns. Each whole match is masked. If they run out of time, the whole text is. */
  patterns?: readonly RegExp[];
  /** The time that `patterns` have left, shared by all texts that are masked with these options. */
  budget?: TimeBudget;
  /** The project folder. Paths under it become relative. */
  root?: string;
  /** The home folder. Paths under it start with `~`. */
  home?: string;
  /** The text is no command, so `mode=fast` and `config set works` give no value to a name. */
  isProse?: boolean;
}

/**
 * Makes free text fit to commit: commands, test names, search patterns, lessons.
 * Masks secrets and e-mail addresses and removes absolute paths. Idempotent, and never throws.
 * Shorten the result, not the input: half a secret is no longer recognised.
 */
export function maskText(text: string, options: MaskOptions = {}): string {
  return settle(text, options, findSecrets, maskTextOnce);
}

/**
 * Masks a relative path, a tool or model name, or a host's id: known token shapes, e-mail addresses
 * and project patterns only, because ids are random by design. Idempotent, and never throws.
 */
export function maskName(name: string, options: MaskOptions = {}): string {
  return settle(name, options, findKnown, maskNameOnce);
}

function maskTextOnce(text: string, options: MaskOptions): string {
  if (!hasAny(text, PATH_HINTS)) return maskWith(findSecrets, text, options);
  // Anchoring comes first, since the project folder's name may look random. Shortening comes last,
  // since a key with slashes in it may look like a path.
  return shortenPaths(maskWith(findSecrets, anchorPaths(text, options.root, options.home), options));
}

function maskNameOnce(name: string, options: MaskOptions): string {
  return maskWith(findKnown, name, options);
}

function maskWith(find: Finder, text: string, options: MaskOptions): string {
  const spans = find(text, options);
  return spans.length > 0 ? hide(text, spans) : text;
}

/** Runs each rule whose hint is in the text. Checking here spares a hook compiling the others. */
function findSecrets(text: string, options: MaskOptions): Span[] {
  const lower = text.toLowerCase();
  const { isProse = false } = options;
  const pipelines = lazy(() => pipelinesOf(text));
  return findKnown(text, options).concat(
    hasAny(text, ['PRIVATE KEY', 'PuTTY']) ? findKeyBlocks(text) : [],
    hasAny(lower, NAME_HINTS) ? findAssignments(text) : [],
    hasAny(lower, ['</', 'identified ', ' like ', '-securestring ', 'machine ', ' is ', 'password `'])
      ? findEmbeddedPasswords(text, lower)
      : [],
    hasAny(lower, ['authorization', 'cookie', 'bearer ']) ? findHeaders(text, lower) : [],
    hasAny(text, ['://', '.com/', '@tcp(']) ? findUrlSecrets(text) : [],
    hasAny(text, ['=', '":', "':", '(']) ? findVariables(text, isProse) : [],
    hasAny(lower, SETTER_HINTS) || hasAny(lower, NAME_HINTS) ? findSettings(text, pipelines(), isProse) : [],
    findFieldValues(text, lower),
    !isProse && hasAny(lower, TYPING_HINTS) ? findTypedText(text, pipelines()) : [],
    findClientSecrets(text, pipelines, text.endsWith(CUT_MARK)),
    text.length >= MIN_RANDOM_CHARS ? findRandomWords(text) : [],
  );
}

function findKnown(text: string, { patterns, budget }: MaskOptions): Span[] {
  return findTokens(text).concat(
    text.includes('@') || text.includes('%40') ? findEmails(text) : [],
    patterns?.length ? findProjectPatterns(text, patterns, budget) : [],
  );
}

/** Repeats a pass until nothing changes. If it throws or keeps changing, the whole text is masked. */
function settle(text: string, options: MaskOptions, find: Finder, pass: Pass): string {
  try {
    let current = text;
    for (let count = 0; count < MAX_PASSES; count++) {
      const next = current.length > MAX_TEXT_CHARS ? cut(current, options, find) : pass(current, options);
      if (next === current) return current;
      current = next;
    }
    return MASK;
  } catch {
    return MASK;
  }
}

/** Cuts long text between words. It scans past the cut, to mask a secret that the cut splits. */
function cut(text: string, options: MaskOptions, find: Finder): string {
  let end = MAX_TEXT_CHARS - 2 * MASK.length;
  while (end > 0 && text.charCodeAt(end - 1) > 32) end--;
  const found = find(text.slice(0, 2 * MAX_TEXT_CHARS), options).filter((span) => span.start < end);
  const clipped = found.map((span) => ({ start: span.start, end: Math.min(span.end, end) }));
  return hide(text.slice(0, end), clipped) + CUT_MARK;
}
