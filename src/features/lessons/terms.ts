/** How a person is shown a lesson, with its paths and its rule. */
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import { ruleLine } from '../rules/proposal.js';
import type { Lesson, Wording, Written } from './written.js';

/** As long as an event's text can be in UTF-16, and as `orch` lets a lesson's paths or rule be. So none is cut. */
export const MOST_CHARS = 1000;

type Terms = Pick<Wording, 'paths' | 'rule'>;

/** Neither a terminal nor a chat that shows Markdown acts on it. */
export const quoted = (text: string): string => code(clip(text, MOST_CHARS));

export function termsOf({ paths, rule }: Terms, quote: (text: string) => string = String): string[] {
  return [...(paths ? [`paths: ${quote(paths.join(', '))}`] : []), ...(rule ? [`rule: ${quote(ruleLine(rule))}`] : [])];
}

/** The text as it was typed, then a line for each thing that accepting it would also mean. */
export function inFull(lesson: Lesson, { added }: Written): string[] {
  const typed = lesson.kind === 'written' ? added.find(({ id }) => id === lesson.evidence[0])?.text : undefined;
  return [
    typed === undefined ? lesson.text : quoted(typed),
    ...termsOf(lesson, quoted),
    ...(lesson.mayLoadCode ? ['It was learned from a command that may load other code.'] : []),
  ];
}
