/** Reads `git commit` in a command line: where it runs, and the subject that the line gives it. */
import { posix } from 'node:path';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import { splitLines } from '../../platform/text.js';

/** Options after which git only reports. */
const REPORTS = /^(--dry-run|--short|--porcelain|--long|--help|-h)$/;
/** A cluster of short flags, up to the first that takes a value. */
const SHORT = /^-([a-bd-ln-su-z]*)(?:([mFCct])(.*))?$/s;
const LONG = /^--(message|file)(?:=(.*))?$/s;
const HEREDOC = /<<-?\s*(['"\\]?)[\w-]+\1?[^\n]*\n\s*([^\n]*)/;
const HERE_STRING = /<<<\s*(['"])(.*?)(?:\1|$)/m;
/** Where a command that takes its message from standard input stands in a line. */
const FROM_INPUT = /(?:\s-[a-z]*F\s*|\s--file[= ])(?:-|\/dev\/stdin)(?=[\s<]|$)/g;
const EXPANDS = /\$[({A-Za-z_]|^`.*`$|^…$/;

export interface CommitCommand {
  command: SimpleCommand;
  /** From where the line starts. Undefined when unknowable. */
  dir: string | undefined;
  /** Undefined if the message comes from a file, an editor or an expansion. */
  subject: string | undefined;
  amends: boolean;
  /** Git prints no summary of it. */
  quiet: boolean;
}

function subjectOf(message: string): string | undefined {
  const typed = /^\$\(\s*cat\s*<</.test(message) ? HEREDOC.exec(message)?.[2] : undefined;
  const [first = ''] = splitLines((typed ?? message).trim());
  return first === '' || (typed === undefined && EXPANDS.test(first)) ? undefined : first.trim();
}

/** The subjects that heredocs and here-strings give to each `-F -` of a line, in order. */
function inputSubjects(line: string): (string | undefined)[] {
  return Array.from(line.matchAll(FROM_INPUT), ({ index }) => {
    const from = line.slice(line.lastIndexOf('\n', index) + 1);
    const [opening = ''] = from.split('\n', 1);
    if (opening.includes('<<<')) return subjectOf(HERE_STRING.exec(opening)?.[2] ?? '');
    return opening.split('<<').length === 2 ? HEREDOC.exec(from)?.[2]?.trim() : undefined;
  });
}

function optionsOf(words: readonly string[]): { message?: string; file?: string; flags: string[] } {
  const found: ReturnType<typeof optionsOf> = { flags: [] };
  for (let at = 0; at < words.length && words[at] !== '--'; at++) {
    const word = words[at] ?? '';
    const [short, long] = [SHORT.exec(word), LONG.exec(word)];
    const name = short?.[2] ?? long?.[1];
    const value = name && (short?.[3] || (long?.[2] ?? words[++at]));
    if (name === 'm' || name === 'message') found.message ??= value;
    if (name === 'F' || name === 'file') found.file = value;
    found.flags.push(...(short ? Array.from(short[1] ?? '', (letter) => `-${letter}`) : [word]));
  }
  return found;
}

/** `line` is the text of `commands`, for its heredocs. */
export function commitCommands(commands: readonly SimpleCommand[], line: string): CommitCommand[] {
  let inputs: (string | undefined)[] | undefined;
  return commands.flatMap((command) => {
    const step = gitStep(command);
    if (step?.verb !== 'commit') return [];
    const { message, file, flags } = optionsOf(step.rest);
    if (flags.some((flag) => REPORTS.test(flag))) return [];
    const piped = file === '-' || file === '/dev/stdin';
    if (piped) inputs ??= inputSubjects(line);
    const enter = (from: string | undefined, to: string): string | undefined =>
      from === undefined || to.includes('$') ? undefined : /^([/~…]|\w:)/.test(to) ? to : posix.join(from, to);
    return {
      command,
      dir: step.chdir.reduce(enter, command.dir),
      subject: piped ? inputs?.shift() : subjectOf(message ?? ''),
      amends: flags.includes('--amend'),
      quiet: command.silenced || flags.includes('-q') || flags.includes('--quiet'),
    };
  });
}
