/** Shell mistakes whose fix is the same for any command, so each makes one lesson. It quotes the project's own case. */
import { groupBy } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import type { FailedCommand } from '../recording/trail.js';
import { evidenceOf, type Guardrail, idOf, isWithin, RECURRED, SUPPORT_DAYS } from './guardrail.js';

const MOST_QUOTED_CHARS = 90;
/** After so many patterns for files that were not there, one slip of the other sort does not change the advice. */
const OFTEN = 3;
const WORD = /(?:[^\s"'|&;<>]|"[^"]*"|'[^']*')+/g;
const GLOB = /\*|(?<!\$)\?|\[[^\]]+\]|\/\(\w+\)/;
/** A word that only looks like a file pattern: an option's value, an address, a version, or a name with brackets. */
const FOR_PROGRAM = /^-|\?\w+=|[@:]\*$|\[[^\]]+\]|\/\(\w+\)/;
const RULE = /\becho (={2,}[\w=]*)/;

interface Glob {
  /** Absent where the line has several. */
  word?: string;
  wantsQuotes: boolean;
}

/** The unquoted pattern that the shell rejected. */
function rejectedGlob({ command }: FailedCommand): Glob[] {
  const words: string[] = command.match(WORD) ?? [];
  const globs = words.flatMap((word, at) =>
    GLOB.test(word.replace(/"[^"]*"|'[^']*'|\\.|\[masked]/g, ''))
      ? [{ word, wantsQuotes: FOR_PROGRAM.test(word) || /^-i?(name|path)$/.test(words[at - 1] ?? '') }]
      : [],
  );
  const unquoted = globs.find(({ wantsQuotes }) => wantsQuotes);
  if (unquoted) return [unquoted];
  return globs.length > 1 ? [{ wantsQuotes: false }] : globs;
}

/** The most frequent, and then the earliest, so that the lesson's text seldom changes. */
function exampleOf(words: readonly string[]): string | undefined {
  const fit = words.filter((word) => word.length <= MOST_QUOTED_CHARS && !/\[masked]|[…\s$`]|^@/.test(word));
  return [...groupBy(fit, (word) => word)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

function globLesson(failures: readonly FailedCommand[]): string {
  const globs = failures.flatMap(rejectedGlob);
  const unquoted = globs.filter(({ wantsQuotes }) => wantsQuotes).length;
  // Quotes do not help `ls *.log`, whose files are simply not there.
  const needsQuotes = unquoted >= RECURRED || globs.length === 0 || (unquoted > 0 && globs.length - unquoted < OFTEN);
  const example = exampleOf(
    globs.filter(({ wantsQuotes }) => wantsQuotes === needsQuotes).flatMap(({ word }) => word ?? []),
  );
  const advice = needsQuotes
    ? 'quote any word that it must not expand'
    : 'look for files that may not exist with `find`';
  return `The shell rejects a glob that matches nothing${example ? `, as it did ${code(example)}` : ''}: ${advice}.`;
}

function ruleLesson(failures: readonly FailedCommand[]): string {
  const word = exampleOf(failures.flatMap(({ command }) => RULE.exec(command)?.[1] ?? [])) ?? '==';
  return `The shell rejects ${code(`echo ${word}`)} and drops the rest of the line: quote it, as in ${code(`echo '${word}'`)}.`;
}

const MISTAKES: { subject: string; explains(failure: FailedCommand): boolean; lesson: typeof globLesson }[] = [
  { subject: 'unmatched glob', explains: ({ stumble }) => stumble === 'unmatched-glob', lesson: globLesson },
  {
    subject: 'leading equals sign',
    explains: ({ stumble, command }) => stumble === 'bad-usage' && RULE.test(command),
    lesson: ruleLesson,
  },
];

export const isShellMistake = (failure: FailedCommand): boolean => MISTAKES.some(({ explains }) => explains(failure));

export function shellGuardrails(failures: readonly FailedCommand[], latest: string): Guardrail[] {
  return MISTAKES.flatMap(({ subject, explains, lesson }): Guardrail[] => {
    const found = failures.filter(explains);
    if (found.length < RECURRED || !isWithin(SUPPORT_DAYS, found.at(-1)?.at, latest)) return [];
    const [id, text] = [idOf('command', subject), lesson(found)];
    return [{ id, kind: 'command', text, count: found.length, evidence: evidenceOf(found) }];
  });
}
