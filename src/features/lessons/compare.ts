/** Compares a lessons file, which people and their tools may have changed, with what `orch` would write now. */
import { groupBy } from '../../platform/lists.js';
import { outwardImports } from '../../platform/markdown.js';
import { splitLines } from '../../platform/text.js';
import { type Block, blocksOf, unwrapped, wordsOf } from './blocks.js';
import { BYLINE, markOf, marksIn, NOTES_HEADING, NOTHING_YET, TITLE, withoutFooter } from './file.js';
import type { Guardrail } from './guardrail.js';
import { EARLIER_TEXTS, GUARDRAIL_END, LEARNED_LINE, STATUS_LINE } from './line-forms.js';
import { FIXED_LINES } from './render.js';
import { differOnlyInSpelling } from './spelling.js';

const CONFLICT = /^(<{7} |\|{7} |={7}$|>{7} |(> ){7})/;
/** No lesson's line is longer. */
const MOST_LESSON_CHARS = 2000;

const keyOf = (text: string): string => wordsOf([text]).join('');
const unescaped = (text: string): string => text.replace(/\\(?=[^\w\s]|_)/g, '');

function blocksIn(text: string): Block[] {
  const isConflicted = /^<{7} /m.test(text);
  return blocksOf(splitLines(withoutFooter(text)).filter((line) => !(isConflicted && CONFLICT.test(line))));
}

/** Whether `text` says what `fresh` does, however it has been formatted or spelled since. */
export function saysTheSame(text: string, fresh: string): boolean {
  const marks = marksIn(text);
  const [found, wanted] = [blocksIn(text), blocksIn(fresh)];
  const isSame = ({ key, lines }: Block, at: number): boolean =>
    key === found[at]?.key ||
    (lines.every((line) => marks.has(markOf(line))) &&
      differOnlyInSpelling(wordsOf(lines), wordsOf(found[at]?.lines ?? [])));
  // A formatter may have undone the escape of an import.
  const isSound = !/^<{7} /m.test(text) && outwardImports(text) <= outwardImports(fresh);
  return isSound && found.length === wanted.length && wanted.every(isSame);
}

/** Whether `text` was generated from other lessons or notes than `fresh`, if only in their markup. */
export function hasOtherSource(text: string, fresh: string): boolean {
  const marks = marksIn(text);
  return splitLines(withoutFooter(fresh)).some((line) => line.trim() !== '' && !marks.has(markOf(line)));
}

/** Knows what `orch` wrote, by a footer's fingerprints, by what it would write now, or by the form of its lines. */
class Generated {
  private readonly keys: Set<string>;
  private readonly lessonKeys: Set<string>;
  /** The words of each fresh block that the file lacks, by their number. Only those can have been respelled. */
  private readonly byLength: Map<number, string[][]>;

  constructor(
    private readonly marks: ReadonlySet<string>,
    found: readonly Block[],
    fresh: readonly Block[],
    private readonly guardrails: readonly Guardrail[],
    private readonly hasFooter: boolean,
  ) {
    const fixed = [TITLE, BYLINE, NOTHING_YET, NOTES_HEADING, ...FIXED_LINES, ...EARLIER_TEXTS];
    const lessons = blocksOf(guardrails.map(({ text }) => `- ${text}`));
    this.lessonKeys = new Set(lessons.map(({ key }) => key));
    this.keys = new Set([...fixed.map(keyOf), ...[...fresh, ...lessons].map(({ key }) => key)]);
    const present = new Set(found.map(({ key }) => key));
    this.byLength = groupBy(
      [...fresh, ...lessons].filter(({ key }) => !present.has(key)).map(({ lines }) => wordsOf(lines)),
      (words) => words.length,
    );
  }

  /** The lines of `block` that a person typed. */
  typedIn(block: Block): string[] {
    if (this.hasBlock(block)) return [];
    const added = this.addedToItem(unescaped(unwrapped(block)));
    if (added === undefined) return this.withoutKnownLines(block.lines);
    const rest = block.lines.filter((line) => !this.hasLine(line));
    // Lines typed below an item keep their layout, unless a formatter has run them into it.
    return keyOf(added) === '' ? [] : wordsOf(rest).join('') === keyOf(added) ? rest : [added];
  }

  private hasLine(line: string): boolean {
    return this.marks.has(markOf(line));
  }

  private hasBlock(block: Block): boolean {
    const [line, words] = [unwrapped(block), wordsOf(block.lines)];
    return (
      this.keys.has(block.key) ||
      [block.key, line, `- ${line}`, `* ${line}`].some((form) => this.hasLine(form)) ||
      (this.byLength.get(words.length) ?? []).some((other) => differOnlyInSpelling(words, other))
    );
  }

  /** What follows a generated list item. Undefined when `line` starts with none, or a person has reworded it. */
  private addedToItem(line: string): string | undefined {
    const end = GUARDRAIL_END.exec(line);
    if (!end) {
      const item = STATUS_LINE.exec(line)?.[0] ?? this.lessonAtStart(line);
      return item && line.slice(item.length).replace(/^[\s.,;:]+/, '');
    }
    const [item, added] = [line.slice(0, end.index + end[0].length), line.slice(end.index + end[0].length).trim()];
    // A learned guardrail is worded anew as its evidence grows.
    const now = this.guardrails.find(({ id, kind, evidence }) => {
      return id === end[1] && (kind === 'written' || evidence.at(-1) === end[2]);
    });
    const words = wordsOf([line.slice(0, end.index)]);
    const isReworded =
      now && ![now.text, ...EARLIER_TEXTS].some((text) => differOnlyInSpelling(wordsOf([text]), words));
    return isReworded && !this.hasLine(`- ${item}`) ? undefined : added;
  }

  private lessonAtStart(line: string): string | undefined {
    const starts = [...line.slice(0, MOST_LESSON_CHARS).matchAll(/[.!?] /g)].map(({ index }) =>
      line.slice(0, index + 1),
    );
    const known = starts.findLast((start) => this.lessonKeys.has(keyOf(start)));
    return known ?? (this.hasFooter ? undefined : LEARNED_LINE.exec(line)?.[0]);
  }

  /** Code is kept whole, since a part of it would mean nothing. */
  private withoutKnownLines(lines: string[]): string[] {
    const rest = lines.filter((line) => !this.hasLine(line));
    const isNew = wordsOf(rest).length > 0;
    if (/^\s*(```|~~~)/.test(lines[0] ?? '')) return isNew ? lines : [];
    return isNew ? rest : [];
  }
}

/** What a person typed into `text`. Reformatting is not typing, and neither is a corrected spelling. */
export function typedText(text: string, fresh: string, guardrails: readonly Guardrail[]): string {
  const [found, wanted, marks] = [blocksIn(text), blocksIn(fresh), marksIn(text)];
  if (marks.size === 0 && !found.some(({ key }) => key.includes(keyOf(BYLINE)))) return text.trim();
  const generated = new Generated(new Set([...marks, ...marksIn(fresh)]), found, wanted, guardrails, marks.size > 0);
  const [times, timesWanted] = [groupBy(found, ({ key }) => key), groupBy(wanted, ({ key }) => key)];
  // Typed text may repeat what the file already had, such as a command in the notes.
  const isSurplus = ({ key }: Block): boolean =>
    (times.get(key)?.length ?? 0) > (timesWanted.get(key)?.length ?? (key === '' ? 0 : 1));
  const isRepeatable = (block: Block): boolean =>
    isSurplus(block) && !GUARDRAIL_END.test(unwrapped(block)) && !STATUS_LINE.test(unwrapped(block));
  let [typed, followsTyped] = ['', false];
  for (const block of found) {
    const added = generated.typedIn(block);
    const lines: string[] = added.length === 0 && followsTyped && isRepeatable(block) ? block.lines : added;
    if (lines.length > 0) typed += `${followsTyped && !block.isSpaced ? '\n' : '\n\n'}${lines.join('\n')}`;
    followsTyped = lines.length > 0;
  }
  return typed.trim();
}
