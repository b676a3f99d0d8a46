import { posix } from 'node:path';

/** One command of a stored line, as typed: wrappers, assignments and quotes stay, since they are often the lesson. */
export interface Step {
  words: string[];
  /** Empty at the project's root. */
  dir: string;
}

const WORD = /(?:[^\s"'|&;]|&(?!&)|"[^"]*"|'[^']*')+|&&|\|\||[|;\n]/g;
const REDIRECT = /^[\d&*]?>>?(&\d)?/;
/** These change the shell for what follows, so they are part of how it was run. */
const PREPARES = /^(source|\.|export|nvm use|conda activate) /;
const CHANGES_FOLDER = /^(cd|chdir|sl|set-location)$/i;

/** The folder after a `cd`. Absolute paths are stored from the root: `.` or a repeated top folder marks one. */
function enter(dir: string, typed: string): string {
  const target = typed.replace(/["']/g, '').replace(/\\(?=[\w.]|$)/g, '/');
  const fromRoot = target === '.' || target.split('/')[0] === dir.split('/')[0];
  return posix.join(fromRoot && !target.startsWith('..') ? '' : dir, target).replace(/^\.\/?$|\/$/, '');
}

/** Splits a stored line into commands, without pipes or redirects. It goes by words: a masked line may not parse. */
export function stepsOf(command: string, start: string = ''): Step[] {
  const steps: Step[] = [];
  let dir = start;
  let words: string[] = [];
  let prepared: string[] = [];
  let skipping = false;
  for (const word of [...(command.replace(/^\((.*)\)(?=$| *(\d?>|\|))/s, '$1').match(WORD) ?? []), ';']) {
    if (/^(&&|\|\||;|\n)$/.test(word)) {
      if (CHANGES_FOLDER.test(words[0] ?? ''))
        dir = enter(dir, words[/^-(literal)?path$/i.test(words[1] ?? '') ? 2 : 1] ?? '~');
      else if (PREPARES.test(words.join(' '))) prepared = [...prepared, ...words, '&&'];
      else if (words.length > 0 && !/^(echo|write-host|write-output)$/i.test(words[0] ?? ''))
        steps.push({ words: [...prepared, ...words], dir });
      words = [];
      skipping = false;
    } else if (word === '|' || REDIRECT.test(word)) skipping = true;
    else if (!skipping) words.push(word);
  }
  return steps;
}
