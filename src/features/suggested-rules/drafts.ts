/** Turns what a text forbids into rules. */
import { unique } from '../../platform/lists.js';
import type { RuleEntry } from '../rules/file/format.js';
import { commandsNamedBy, matchingFor } from './forbidden-commands.js';
import { globsNamedBy } from './forbidden-paths.js';
import { documentOf } from './reading/passages.js';
import { type Prohibition, prohibitionsIn } from './reading/prohibitions.js';

/** A rule that still lacks its id and its `say`. */
export interface Draft extends Pick<RuleEntry, 'exact' | 'mode'> {
  trigger: 'run' | 'edit' | 'read' | 'commit';
  /** Commands or globs. */
  subjects: string[];
  branches?: string[];
  /** The words that it comes from. */
  text: string;
}

type Trigger = Omit<Draft, 'text' | 'mode'>;

const BRANCH_NAME = /^(?!origin$|upstream$)[\w-]+(\/[\w*-]+)?$/;
/** In an example, these start a line of shell grammar and not a program. */
const KEYWORDS = /^(if|then|else|for|while|do|done|case|export|import|set|type|use|function|return|source|echo)$/;

function commandTriggers({ ban, names, nearby, text }: Prohibition, shellLines: readonly string[]): Trigger[] {
  if (ban.verb === 'git') {
    const branches = names.map((name) => name.replace(/^origin\//, ''));
    if (!branches.every((name) => BRANCH_NAME.test(name))) return [];
    return [{ trigger: 'run', subjects: ban.commands, ...(branches.length > 0 && { branches }) }];
  }
  const shown = new Set(
    shellLines.map((line) => line.split(' ')[0] ?? '').filter((word) => /^[a-z]/.test(word) && !KEYWORDS.test(word)),
  );
  const commands = unique(names.flatMap((name) => commandsNamedBy(name, { isRun: ban.verb === 'run', shown })));
  // "Not directly" leaves other ways to start it, which the examples may show.
  const recommended = /\bdirectly\b/i.test(text) || ban.isBare ? [...nearby, ...shellLines] : nearby;
  const matchings = commands.map((command) => matchingFor(command, recommended, ban.isBare === true));
  return (['any', 'exact'] as const).map((matching) => ({
    trigger: 'run',
    subjects: commands.filter((_, at) => matchings[at] === matching),
    ...(matching === 'exact' && { exact: true }),
  }));
}

function pathTriggers({ ban, names, nearby }: Prohibition, files: readonly string[]): Trigger[] {
  if (ban.verb !== 'edit' && ban.verb !== 'read' && ban.verb !== 'commit') return [];
  // Where a path inside the forbidden folder is named beside it, that may be the one to use.
  const isWhole = (name: string): boolean =>
    !nearby.some((other) => other !== name && other.startsWith(name.replace(/\/?\**$/, '/')));
  const globs = names.filter(isWhole).flatMap((name) => globsNamedBy(name, files, ban.anywhere === true));
  return [{ trigger: ban.verb, subjects: unique(globs) }];
}

/** The rules that Markdown asks for, each with its line. `files` are the project's. */
export function draftsIn(markdown: string, files: readonly string[]): (Draft & { line: number })[] {
  const { passages, shellLines } = documentOf(markdown);
  return passages.flatMap(prohibitionsIn).flatMap((prohibition) => {
    const { ban, text, line } = prohibition;
    const isCommand = ban.verb === 'git' || ban.verb === 'run' || ban.verb === 'use';
    const triggers = isCommand ? commandTriggers(prohibition, shellLines) : pathTriggers(prohibition, files);
    return triggers
      .filter(({ subjects }) => subjects.length > 0)
      .map((trigger) => ({ ...trigger, ...(ban.asks && { mode: 'ask' as const }), text, line }));
  });
}
