import { formOf, workOf } from '../../analysis/checks/form.js';
import type { Step } from '../../analysis/checks/steps.js';

/** How to tell that a command is the one that fails. */
export interface Trigger {
  /** Its first words. */
  starts: string[];
  has: string[];
  /** It has none of these, which the working variant adds. */
  lacks: string[];
  /** Set when the folder is what is wrong. */
  dir?: string;
  /** Set when a narrower or otherwise different run may well work. See `workOf`. */
  work?: string;
}

/** Matches this very check, with any flags that leave nothing out. */
export function exactTrigger({ command, dir = '' }: { command: string; dir?: string }): Trigger {
  return { starts: command.split(' ', 1), has: [], lacks: [], dir, work: workOf(formOf(command)) };
}

export function isTriggered({ starts, has, lacks, dir, work }: Trigger, { words, dir: where }: Step): boolean {
  return (
    starts.every((word, at) => words[at] === word) &&
    has.every((word) => words.includes(word)) &&
    !lacks.some((word) => words.includes(word)) &&
    (dir === undefined || dir === where) &&
    (work === undefined || work === workOf(formOf(words.join(' '))))
  );
}
