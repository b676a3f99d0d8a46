/** Markdown as formatters leave it: they change its markup and wrapping, and keep its blocks and their words. */

/** A paragraph, a list item, a heading, a table, a link's definition or a fenced piece of code. */
export interface Block {
  lines: string[];
  /** Whether a blank line comes before it. */
  isSpaced: boolean;
  /** Its words run together, which no formatter changes. Empty for a rule. */
  key: string;
}

const BULLET = /^[\s>]*(?:[-*+]|\d+[.)])\s+/;
const HEADING = /^ {0,3}#{1,6}(\s|$)/;
const RULE = /^\s*([-*_=])(\s*\1)*\s*$/;
const DEFINITION = /^ {0,3}\[[^\]]+\]:/;
const ONLY_MARKUP = /^[\s|:=*_>+-]*$/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"' };

function decoded(text: string): string {
  return text.replace(/&(?:#(\d{1,5}|x[\da-f]{1,4})|(amp|lt|gt|quot));/gi, (_, number?: string, name: string = '') =>
    number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES[name.toLowerCase()] ?? ''),
  );
}

/** The words, numbers and signs of some lines, without what may be markup. */
export function wordsOf(lines: readonly string[]): string[] {
  const telling = lines.filter((line) => !ONLY_MARKUP.test(line) && !FENCE.test(line));
  const text = decoded(telling.map((line) => line.replace(BULLET, '')).join(' '));
  return text.match(/\p{L}+|\p{N}+|[-+=/%$&@\p{So}]/gu) ?? [];
}

/** A block as one line, without its bullet. */
export function unwrapped({ lines }: Block): string {
  const joined = lines.map((line) => line.trim()).join(' ');
  return joined.replace(BULLET, '');
}

export function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Omit<Block, 'key'>[] = [];
  let open: string[] | undefined;
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (fence) {
      open?.push(line);
      if (line.trim().startsWith(fence)) [open, fence] = [undefined, undefined];
      continue;
    }
    fence = FENCE.exec(line)?.[1];
    const isBlank = line.trim() === '';
    if (isBlank || fence || [HEADING, BULLET, DEFINITION].some((start) => start.test(line))) open = undefined;
    if (isBlank) continue;
    if (open) open.push(line);
    else {
      open = [line];
      blocks.push({ lines: open, isSpaced: !lines[at - 1]?.trim() });
    }
    if (HEADING.test(line) || RULE.test(line)) open = undefined;
  }
  return blocks.map((block) => ({ ...block, key: wordsOf(block.lines).join('') }));
}
