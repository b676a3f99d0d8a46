import type { Word, WordPart } from 'unbash';
import { MAX_BRACE_WORDS } from './limits.js';
import type { Arg, Context, Span } from './model.js';
import { listedByAll } from './programs/listers.js';
import { spend } from './scope.js';

/** A stretch of one word. `splits` marks an unquoted variable, which the shell cuts at blanks. */
interface Piece extends Omit<Arg, 'spans'> {
  splits?: boolean;
}

const plain = (value: string): Piece => ({ value, literal: value, glob: false });
const opaque = (value: string): Piece => ({ value, literal: undefined, glob: false });

/** The arguments that a word becomes, after braces, variables and field splitting. */
export function expand(word: Word, context: Context): Arg[] {
  const spans = new Set<Span>([context.locate(word)]);
  let variants: Piece[][] = [[]];
  for (const part of word.parts ?? []) {
    const options = part.type === 'BraceExpansion' ? braces(part.text) : undefined;
    if (options && options.length * variants.length <= MAX_BRACE_WORDS) {
      variants = variants.flatMap((pieces) => options.map((option) => [...pieces, option]));
    } else {
      const added = piecesOf(part, context, spans, false);
      for (const pieces of variants) pieces.push(...added);
    }
    spend(context, variants.length);
  }
  if (!word.parts) variants = [[plain(word.value)]];
  const args = variants.flatMap(split).map((pieces) => finish(pieces, word, spans, context));
  const [only, other] = word.parts ?? [];
  const writers = only?.type === 'CommandExpansion' && !other ? context.found.captured.get(only) : undefined;
  if (!writers || args[0]?.literal !== undefined) return args;
  return args.map((arg) => ({ ...arg, found: listedByAll(writers, context.scope.dir) }));
}

/** The value of an assignment, which is neither split nor globbed and may be used after a `cd`. */
export function expandValue(word: Word, context: Context): Arg {
  const spans = new Set<Span>([context.locate(word)]);
  const pieces = word.parts?.flatMap((part) => piecesOf(part, context, spans, true)) ?? [plain(word.value)];
  const arg = finish(pieces, word, spans, context);
  return { ...arg, glob: false, literal: /^(\$\{?PWD|\$\(pwd\))/.test(arg.value) ? undefined : arg.literal };
}

function piecesOf(part: WordPart, context: Context, spans: Set<Span>, quoted: boolean): Piece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [plain(part.value)];
    case 'Glob':
    case 'ExtendedGlob':
      return [{ ...plain(part.text), glob: true }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [plain(''), ...part.parts.flatMap((child) => piecesOf(child, context, spans, true))];
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const name = part.type === 'SimpleExpansion' ? part.text.slice(1) : part.parameter;
      const held = context.scope.variables.get(name);
      for (const span of held?.spans ?? []) spans.add(span);
      spend(context, 1 + (held?.spans.length ?? 0), held?.value.length);
      if (part.type === 'ParameterExpansion' && part.text !== `\${${name}}`) return [opaque(part.text)];
      if (held?.literal !== undefined) {
        return [{ ...held, glob: !quoted && /[*?]/.test(held.literal), splits: !quoted }];
      }
      if (!held && name === 'HOME') return [{ ...opaque(part.text), literal: '~' }];
      if (!held && name === 'PWD') return [{ ...opaque(part.text), literal: '.' }];
      return [opaque(part.text)];
    }
    default:
      return [part.text === '$(pwd)' ? { ...opaque(part.text), literal: '.' } : opaque(part.text)];
  }
}

/** Handles flat lists such as `{a,b}`; ranges, quotes and nesting stay unknown. */
function braces(text: string): Piece[] | undefined {
  const inner = text.slice(1, -1);
  if (!inner.includes(',') || /[{}$`'"\\]/.test(inner)) return undefined;
  return inner.split(',').map((option) => ({ ...plain(option), glob: /[*?]/.test(option) }));
}

function split(pieces: Piece[]): Piece[][] {
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    if (!piece.splits || (piece.literal && !/\s/.test(piece.literal))) {
      fields.at(-1)?.push(piece);
      continue;
    }
    for (const [index, text] of (piece.literal ?? '').split(/\s+/).entries()) {
      if (index > 0) fields.push([]);
      if (text) fields.at(-1)?.push({ ...plain(text), glob: /[*?]/.test(text) });
    }
  }
  return fields.filter((field) => field.length > 0);
}

function finish(pieces: Piece[], word: Word, spans: Set<Span>, context: Context): Arg {
  let value = '';
  let literal: string | undefined = '';
  for (const piece of pieces) {
    // `$HOME` and `$PWD` have stand-ins, which hold only at the start of a path.
    const misplaced = value !== '' && piece.literal !== piece.value;
    literal = literal === undefined || piece.literal === undefined || misplaced ? undefined : literal + piece.literal;
    value += piece.value;
  }
  spend(context, 1, value.length);
  if (/^~[^/]/.test(word.text) || context.placeholders.some((mark) => literal?.includes(mark))) literal = undefined;
  if (/^['"\\]~/.test(word.text) && literal !== undefined) literal = `./${literal}`;
  const [own] = spans;
  const option = /^-[\w-]*=?/.exec(word.text)?.[0] ?? '';
  const bare = own && context.found.line.startsWith(option, own.pos) ? option.length : 0;
  return { value, literal, glob: pieces.some((piece) => piece.glob), spans: [...spans], bare };
}
