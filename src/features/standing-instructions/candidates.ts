import { stripVTControlCharacters } from 'node:util';
import { instructionsIn } from '../../analysis/instructions/read.js';
import { MAX_PROMPT_CHARS } from '../../analysis/instructions/typed.js';
import { type MaskOptions, maskText } from '../../analysis/secrets/mask.js';
import { patternBudget } from '../../analysis/secrets/project-patterns.js';
import type { PastPrompt } from '../../engine/feature.js';
import { clip, compareText, oneLine } from '../../platform/text.js';
import { MAX_LESSON_CHARS } from '../lessons/curate.js';
import { type Gist, gistOf, isAlike } from './gist.js';

export interface Candidate {
  /** The latest wording, masked and fit for a terminal. */
  text: string;
  /** How many prompts gave it. */
  count: number;
  atMs: number;
}

interface Group extends Candidate {
  wordings: Gist[];
}

/** What a person cannot see goes first, since it could hide a secret from masking, or words from them. */
function presentable(sentence: string, masking: MaskOptions): string {
  const visible = oneLine(sentence.replace(/[\p{Cf}\u{e0000}-\u{e007f}]/gu, ''));
  return clip(maskText(visible, { ...masking, budget: patternBudget(), isProse: true }), MAX_LESSON_CHARS);
}

/** Gathers the instructions of many prompts, with the rewordings of each as one. */
export class Candidates {
  private readonly groups: Group[] = [];

  constructor(private readonly masking: MaskOptions) {}

  add({ text: prompt, atMs }: PastPrompt): void {
    const counted = new Set<Group>();
    for (const sentence of instructionsIn(stripVTControlCharacters(prompt.slice(0, MAX_PROMPT_CHARS)))) {
      const text = presentable(sentence, this.masking);
      const gist = gistOf(text);
      if (gist.size === 0) continue;
      const group = this.groupFor(gist) ?? { text, count: 0, atMs, wordings: [] };
      if (group.wordings.push(gist) === 1) this.groups.push(group);
      if (counted.has(group)) continue;
      counted.add(group);
      group.count++;
      if (atMs >= group.atMs) Object.assign(group, { text, atMs });
    }
  }

  /** Those that none of `lessons` says already: the most repeated first, then the latest. */
  beyond(lessons: readonly string[]): Candidate[] {
    const known = lessons.map(gistOf);
    return this.groups
      .filter(({ wordings }) => !wordings.some((gist) => known.some((lesson) => isAlike(gist, lesson))))
      .sort((a, b) => b.count - a.count || b.atMs - a.atMs || compareText(a.text, b.text));
  }

  /** Goes by a group's first wording, so that a chain of small changes cannot join two instructions. */
  private groupFor(gist: Gist): Group | undefined {
    return this.groups.find(({ wordings: [first] }) => first && isAlike(first, gist));
  }
}
