/** Cuts Markdown into the passages in which its author speaks: no code, comment, quotation, table or block of ours. */
import { splitLines } from '../../../platform/text.js';

/** A paragraph, a list item or a heading. */
export interface Passage {
  /** Its lines, without bullet or indent. */
  text: string;
  /** Of its first line, from 1. */
  line: number;
  /** The headings and the list's lead-ins that it stands under, the nearest last. */
  under: string[];
  /** For an item, what comes directly before its list. */
  lead?: string;
  /** The items of the list that it leads into. */
  over: string[];
}

export interface Document {
  passages: Passage[];
  /** The first lines of its fenced shell examples. */
  shellLines: string[];
}

const OUR_BLOCK = /<!--\s*orch: begin\s*-->[\s\S]*?(<!--\s*orch: end\s*-->|$)/gi;
const FRONT_MATTER = /^---\n[\s\S]*?\n---(?=\n|$)/;
/** Front matter that limits the file to some paths. */
const SCOPED = /^(paths|globs|applyTo):/im;
const COMMENT = /(?<!`)<!--(?:.*?-->|.*)/g;
const EXAMPLE_TAG = /^\s*<(\/?)(?:[\w-]*example|pre)s?>/i;
const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})\s*(\w*)/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})\s*$/;
const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/i;
/** A quotation that is a call-out, and so is the author's own. */
const CALL_OUT = /^\s*>\s?(?=\W{0,8}(important|warning|note|critical|caution)\b)/i;
const LEADS_IN = /:[*_\s]*$|^\*\*[^*]+\*\*$/;

const MAX_LEAD_CHARS = 200;
const MAX_SHELL_LINES = 200;

const blanked = (text: string): string => text.replace(/[^\n]/g, '');

/** The lines, with those of code and examples emptied. */
function proseLines(markdown: string, shellLines: string[]): string[] {
  let fence: { marks: string; isShell: boolean } | undefined;
  let isExample = false;
  let isComment = false;
  const text = splitLines(markdown).join('\n');
  if (SCOPED.test(FRONT_MATTER.exec(text)?.[0] ?? '')) return [];
  return splitLines(text.replace(OUR_BLOCK, blanked).replace(FRONT_MATTER, blanked)).map((typed) => {
    const whole = isComment ? `<!--${typed}` : typed;
    if (!fence) isComment = whole.match(COMMENT)?.at(-1)?.endsWith('-->') === false;
    const line = fence ? typed : whole.replace(COMMENT, '');
    const [, marks, language = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence.marks) && !language) fence = undefined;
      else if (fence.isShell && shellLines.length < MAX_SHELL_LINES) shellLines.push(line.trim().replace(/^\$ /, ''));
      return '';
    }
    if (marks) fence = { marks, isShell: /^(sh|bash|zsh|shell|console)$/i.test(language) };
    const tag = EXAMPLE_TAG.exec(line);
    if (tag) isExample = !tag[1] && !line.includes('</');
    return fence || tag || isExample ? '' : line.replace(CALL_OUT, '').replace(/^\s*[>|].*/, '');
  });
}

export function documentOf(markdown: string): Document {
  const document: Document = { passages: [], shellLines: [] };
  const lines = proseLines(markdown, document.shellLines);
  /** What is open above this line. Headings have negative depths, a paragraph 0, and an item its indent plus 1. */
  let above: { depth: number; passage: Passage }[] = [];
  let open: Passage | undefined;
  for (const [at, line] of lines.entries()) {
    const [, hashes, title] = HEADING.exec(line) ?? [];
    const bullet = BULLET.exec(line)?.[0];
    const indent = line.replaceAll('\t', '    ').search(/\S/);
    const isIndentedCode = !open && indent >= 4 && (above.at(-1)?.depth ?? 0) <= 0;
    if (indent < 0 || isIndentedCode || UNDERLINE.test(line)) open = undefined;
    else if (open && !hashes && !bullet) open.text += `\n${line.trim()}`;
    else {
      const level = hashes?.length ?? (!bullet && UNDERLINE.test(lines[at + 1] ?? '') ? 2 : 0);
      const depth = level > 0 ? level - 7 : indent + (bullet ? 1 : 0);
      above = above.filter((one) => one.depth < depth);
      const under = above.filter((one) => one.depth !== 0 || LEADS_IN.test(one.passage.text.slice(-MAX_LEAD_CHARS)));
      const text = (title ?? line.slice(bullet?.length)).trim();
      const passage: Passage = { text, line: at + 1, under: under.map((one) => one.passage.text), over: [] };
      const parent = bullet ? above.at(-1)?.passage : undefined;
      parent?.over.push(text);
      passage.lead = parent?.text;
      document.passages.push(passage);
      above.push({ depth, passage });
      open = level > 0 ? undefined : passage;
    }
  }
  return document;
}
