import { posix } from 'node:path';

/** One command of a stored line, as typed: wrappers, assignments and quotes stay, since they are often the lesson. */
export interface Step {
  words: string[];
  /** Empty at the project's root. */
  dir: string;
}

const WORD = /(?:[^\s"'|&;]|&(?!&)|"[^"]*"|'[^']*')+|&&|\|\||[|;\n]/g;
const REDIRECT = /^[\d&]?>>?(&\d)?/;

/** Stored lines are masked and cut short, so they need not parse; words are enough. Pipes and redirects are dropped. */
export function stepsOf(command: string, start: string = ''): Step[] {
  const steps: Step[] = [];
  let dir = start;
  let words: string[] = [];
  let skipping = false;
  for (const word of [...(command.match(WORD) ?? []), ';']) {
    if (/^(&&|\|\||;|\n)$/.test(word)) {
      if (words[0] === 'cd') dir = posix.join(dir, (words[1] ?? '').replace(/["']/g, '')).replace(/^\.$|\/$/, '');
      else if (words.length > 0 && words[0] !== 'echo') steps.push({ words, dir });
      words = [];
      skipping = false;
    } else if (word === '|' || REDIRECT.test(word)) skipping = true;
    else if (!skipping) words.push(word);
  }
  return steps;
}

/** How to tell that a command is the one that fails. */
export interface Trigger {
  /** Its first words. */
  starts: string[];
  has: string[];
  /** It has none of these, which the working variant adds. */
  lacks: string[];
  /** Set when the folder is what is wrong. */
  dir?: string;
}

export function isTriggered({ starts, has, lacks, dir }: Trigger, { words, dir: where }: Step): boolean {
  return (
    starts.every((word, at) => words[at] === word) &&
    has.every((word) => words.includes(word)) &&
    !lacks.some((word) => words.includes(word)) &&
    (dir === undefined || dir === where)
  );
}

/** What a hook needs of a "this fails, that works" guardrail. */
export interface Fix {
  id: string;
  trigger: Trigger;
  text: string;
}
