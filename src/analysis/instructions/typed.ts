/** Tells what a person wrote in a prompt from what they pasted and what a program wrapped around it. */
import { splitLines } from '../../platform/text.js';

/** Nothing past this is looked at. */
export const MAX_PROMPT_CHARS = 100_000;
/** People write above or below what they paste, so this much of the prose is read from each end. */
const END_CHARS = 3000;
/** With more prose than this, the middle of a prompt is a specification or a paste. */
const CHAT_CHARS = 1500;

export interface Sentence {
  text: string;
  /** It may be part of a document, where "always" and "never" describe the work at hand. */
  mayBePasted: boolean;
}

/** A code fence, or a tag that begins a line or has a name like `system-reminder`. */
const OPENING =
  /(`{3,}|~{3,}|""")|^[ \t]{0,8}<([a-z][\w-]{0,40})(?: [^<>\n]{0,200})?>|<([a-z]{1,20}[_-][\w-]{1,30})>/gim;
const MAX_BLOCKS = 100;
/** The line that stands where a block or a program's line was. */
const LEFT_OUT = '>';

const HEADING = /^(?:#{1,6} \S|\*\*[^*]{1,60}\*\*:?$|---$)/;
const LIST_MARK = /^(?:(?:[-*•]|\d{1,2}[.)]|#) |-(?=[a-z]{2}))/i;
/** A quotation, a table, a diff, a comment, a log or an agent's own output. */
const MACHINE_LINE =
  /^(?:[>|$+{}⎿●⏺│✓✗×]|@@|\/[/*]|\*\/|\[?\d[\d:/-]{4}|\[(?!image|pasted)[\w :-]{1,30}\]|\d+ ?[|→]|\S{1,200}:\d+[:( ]|(?:\w*error|warn(?:ing)?|hint|help|info|debug|fatal)(?:\[\w+\])?:|npm (?:warn|err))|[{};]$/i;
const CODE_INDENT = /^(?: {4}|\t)/;
/** Ends a line that hands over someone else's words. */
const HANDOVER =
  /(?<!\b(?:my|few|some|couple|of|more|two|one) )\b(?:says?|said|wrote|reads|output|errors?|logs?|comments?|review|feedback|docs?|readme|issue|ticket|spec|requirements|criteria|message|text|prompt|plan|summari[sz]e|translate|proofread|rewrite)\b[^:.]{0,30}:$/i;
/** A program's prompt for a model. */
const TEMPLATE =
  /^(?:you are an? [^\n]{0,60}(?:agent|assistant|engineer|reviewer|expert|developer)|implement the following plan|base directory for this skill|this session is being continued)/i;
const BOUNDARY = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) (?=\S)/i;

/** A fence that is never closed runs to the end. A lone tag is just a word. */
function withoutBlocks(text: string): string {
  let [kept, from] = ['', 0];
  OPENING.lastIndex = 0;
  for (let count = 0; count < MAX_BLOCKS; count++) {
    const opening = OPENING.exec(text);
    if (!opening) break;
    const [, fence, leading, inline] = opening;
    const closing = fence ?? `</${leading ?? inline}>`;
    const end = text.indexOf(closing, OPENING.lastIndex);
    if (end < 0 && !fence && !/[_-]/.test(leading ?? '')) continue;
    kept += `${text.slice(from, opening.index)}\n${LEFT_OUT}\n`;
    from = end < 0 ? text.length : end + closing.length;
    OPENING.lastIndex = from;
  }
  return kept + text.slice(from);
}

/** Cuts between lines or sentences, since half a sentence may say something else. */
function bothEnds(text: string): string {
  if (text.length <= 2 * END_CHARS) return text;
  const [head, tail] = [text.slice(0, END_CHARS), text.slice(-END_CHARS)];
  const headEnd = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('. '));
  const tailStart = tail.search(/\n|(?<=\.) /);
  return `${head.slice(0, headEnd + 1)}\n\n${tailStart < 0 ? '' : tail.slice(tailStart)}`;
}

/** The lines of each paragraph, with a sentence that was wrapped put back on one. */
function paragraphsOf(text: string): string[][] {
  const paragraphs: string[][] = [[]];
  for (const raw of splitLines(text)) {
    const line = raw.replace(/\s+/g, ' ').trim();
    const lines = paragraphs.at(-1) as string[];
    const previous = lines.at(-1) ?? '';
    if (line === '') paragraphs.push([]);
    else if (MACHINE_LINE.test(line) || (CODE_INDENT.test(raw) && !LIST_MARK.test(line))) lines.push(LEFT_OUT);
    else if (/^[a-z]/.test(line) && / (?:the|a|to|of|and|or|in|for|with|that|should|must|it|will)$/.test(previous))
      lines[lines.length - 1] = `${previous} ${line}`;
    else lines.push(line);
  }
  return paragraphs.filter((lines) => lines.length > 0);
}

/** The sentences that may be the person's own. Of a document, that is only a last remark below it. */
export function sentencesOf(prompt: string): Sentence[] {
  const text = bothEnds(
    withoutBlocks(prompt.slice(0, MAX_PROMPT_CHARS))
      .replace(/^(?:\s|>\n)+/, '')
      .trimEnd(),
  );
  const paragraphs = paragraphsOf(text.replace(/^\/[\w:-]+ /, ''));
  const isLong = paragraphs.flat().join(' ').length > CHAT_CHARS;
  const sentences: Sentence[] = [];
  let pastedFrom = TEMPLATE.test(text) ? 0 : undefined;
  let isDocument = pastedFrom === 0;
  for (const [at, lines] of paragraphs.entries()) {
    const isLast = at === paragraphs.length - 1;
    const isRemark = isLast && at > (pastedFrom ?? at) && lines.length === 1 && !LIST_MARK.test(lines[0] ?? '');
    for (const line of lines) {
      if (line === LEFT_OUT) {
        // That was what had been handed over.
        if (!isDocument) pastedFrom = undefined;
        continue;
      }
      // One line after a hash is a note, and no heading.
      if (HEADING.test(line) && line !== text) [pastedFrom, isDocument] = [pastedFrom ?? at, true];
      if (pastedFrom !== undefined && !isRemark) continue;
      const mayBePasted = isDocument || (isLong && at > 0 && !isLast);
      for (const one of line.replace(LIST_MARK, '').split(BOUNDARY)) sentences.push({ text: one, mayBePasted });
      if (HANDOVER.test(line)) pastedFrom ??= line === lines.at(-1) ? at + 1 : at;
    }
  }
  return sentences;
}
