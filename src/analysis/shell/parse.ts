import type { HereDoc, ParsedScript, SyntaxNode } from 'unbash';
import { bash } from '../../platform/libraries.cjs';
import { KEPT_HEREDOC_CHARS, MAX_DEPTH, MAX_PARSE_ROUNDS, MAX_PARSED_CHARS, MAX_RESCANNED_CHARS } from './limits.js';
import type { Findings } from './model.js';

export interface Parsed {
  script: ParsedScript;
  /** What the positions refer to: the line, with its heredoc bodies cut short if it was too long. */
  source: string;
  /** False when the script holds only the statements before a syntax error or the size limit. */
  whole: boolean;
  /** An upper estimate of the characters that the parser read. */
  workChars: number;
}

/**
 * Parses a bounded amount of a line, since the parser reads nested syntax again at every level.
 * A long line is nearly always a long heredoc, so those are cut short first.
 */
export function parseBounded(line: string, found: Findings): Parsed {
  let source = line;
  let { length, workChars } = affordable(source);
  let script = bash().parse(source.slice(0, length));
  for (let round = 0; source.length > length && round < MAX_PARSE_ROUNDS; round++) {
    found.complete = false;
    const shorter = heredocs(script, 0)
      .sort((a, b) => a.body.pos - b.body.pos)
      .reduceRight(shorten, source);
    if (shorter.length === source.length) break;
    source = shorter;
    ({ length, workChars } = affordable(source));
    script = bash().parse(source.slice(0, length));
  }
  if (source.length === length && !script.errors?.length) return { script, source, whole: true, workChars };
  found.complete = false;
  const stop = (script.errors ?? []).reduce((least, error) => Math.min(least, error.pos), length);
  // Half a statement can mean something else: `cp a b` is the start of `cp a b folder`.
  const commands = script.commands.filter(({ end }) => /^[ \t]*[\n;]/.test(source.slice(end, stop)));
  return { script: { ...script, commands }, source, whole: false, workChars };
}

/** The longest start of the source that is safe to bash().parse. Closing brackets are not counted, as they may be quoted. */
function affordable(source: string): { length: number; workChars: number } {
  const most = Math.min(source.length, MAX_PARSED_CHARS);
  let [length, openers, rescanned] = [0, 0, 0];
  for (; length < most && rescanned < MAX_RESCANNED_CHARS; length++) {
    const char = source[length];
    if ((char === '$' || char === '<' || char === '>') && /[(<\\]/.test(source.charAt(length + 1))) openers++;
    rescanned += openers;
  }
  return { length, workChars: length + rescanned };
}

/** Finds heredocs, but not inside words, which would parse their substitutions. */
function heredocs(node: SyntaxNode, depth: number, all: HereDoc[] = []): HereDoc[] {
  if (node.type === 'HereDoc') all.push(node);
  else if (node.type !== 'Word' && depth < MAX_DEPTH)
    bash().forEachChild(node, (child) => heredocs(child, depth + 1, all));
  return all;
}

function shorten(source: string, { body, delimiter, operator }: HereDoc): string {
  if (!delimiter || body.end - body.pos <= KEPT_HEREDOC_CHARS) return source;
  const word = delimiter.value.replace(/[^\w\s]/g, '\\$&');
  const closing = new RegExp(`\\n${operator === '<<-' ? '\\t*' : ''}${word}(?:\\n|$)`, 'g');
  closing.lastIndex = body.pos;
  const end = closing.exec(source)?.index ?? source.length;
  const kept = source.slice(body.pos, body.pos + KEPT_HEREDOC_CHARS - 2);
  return `${source.slice(0, body.pos)}${kept.slice(0, kept.lastIndexOf('\n') + 1)}#${source.slice(end)}`;
}
