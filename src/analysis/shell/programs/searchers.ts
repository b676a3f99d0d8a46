/** The files that grep, git grep and rg list. An option that is not understood leaves them unknown. */

import type { Pattern } from '../../new-text.js';
import type { Arg, Call, Listed } from '../model.js';
import { globSource, patternOf, regexSource, type Syntax } from '../regex.js';
import type { FileTest } from '../types.js';
import { HERE, listed, matching, not } from './listed.js';
import { type Options, parseOptions } from './options.js';

const MATCHING = 'e regexp i ignore-case w word-regexp x line-regexp F fixed-strings P E extended-regexp perl-regexp';
const LISTING = 'l files-with-matches';
const QUIET = 'n H I s no-messages null color';
const VALUED = 'e regexp include exclude exclude-dir g glob t type';
const RG_TYPES: Readonly<Record<string, string>> = {
  ts: 'ts|tsx|mts|cts',
  js: 'js|jsx|mjs|cjs|vue',
  py: 'py|pyi',
  python: 'py|pyi',
  rust: 'rs',
  ruby: 'rb',
  markdown: 'md',
  yaml: 'ya?ml',
};

interface Search {
  options: Options;
  pattern: Pattern;
  paths: Arg[];
}

function syntaxOf(program: string, { has }: Options): Syntax {
  if (program === 'fgrep' || has('F fixed-strings')) return 'fixed';
  if (program === 'rg' || has('P perl-regexp')) return 'perl';
  return program === 'egrep' || has('E extended-regexp') ? 'extended' : 'basic';
}

/** `others` are the options that the caller understands, beside those that say what matches. */
export function searchOf(program: string, args: Arg[], others: string): Search | undefined {
  const options = parseOptions(args, { valued: VALUED });
  const paths = [...options.operands];
  const typed = options.has('e regexp') ? options.values('e regexp') : paths.splice(0, 1);
  const isKnown = typed.length > 0 && [...typed, ...options.values(VALUED)].every((arg) => arg.literal !== undefined);
  if (!isKnown || !options.hasOnly(`${MATCHING} ${QUIET} ${others}`)) return undefined;
  const lines = typed.flatMap(({ value }) => value.split('\n'));
  let source = `(?:${lines.map((line) => regexSource(line, syntaxOf(program, options))).join('|')})`;
  if (options.has('w word-regexp')) source = `(?<!\\w)${source}(?!\\w)`;
  if (options.has('x line-regexp')) source = `^${source}$`;
  const pattern = patternOf(source, options.has('i ignore-case') ? 'i' : '');
  return pattern && { options, pattern, paths };
}

/** Whether `grep`, as a test of `find`, succeeds. */
export function contentTest(args: Arg[]): FileTest | undefined {
  const search = searchOf('grep', args, `${LISTING} q quiet`);
  return search && { kind: 'holds', pattern: search.pattern };
}

/** What a `grep` between two programs lets through. */
export function pathFilter({ program, args }: Call): FileTest | undefined {
  const search = searchOf(program, args, 'v invert-match z');
  if (!search || search.paths.length > 0 || search.options.has('n H')) return undefined;
  const test: FileTest = { kind: 'path', pattern: search.pattern };
  return search.options.has('v invert-match') ? not(test) : test;
}

function anyOf(globs: readonly Arg[], testOf: (glob: string) => FileTest): FileTest {
  return { kind: 'any', tests: globs.map(({ value }) => testOf(value)) };
}

export function listedByGrep({ program, args, dir }: Call): Listed[] {
  const search = searchOf(program, args, `${LISTING} r R recursive Z include exclude exclude-dir`);
  if (!search?.options.has(LISTING)) return [];
  const { options, pattern, paths } = search;
  const named = (option: string): FileTest =>
    anyOf(options.values(option), (glob) => matching('name', `^${globSource(glob.replace(/\/$/, ''), 'plain')}$`));
  const skipped: FileTest = {
    kind: 'all',
    tests: [{ kind: 'type', letters: 'd' }, named('exclude-dir'), { kind: 'prune' }],
  };
  const filters: FileTest[] = [not(named('exclude')), { kind: 'holds', pattern }];
  if (options.has('include')) filters.unshift(named('include'));
  if (!options.has('r R recursive')) return listed(paths, dir, { maxDepth: 0, filters });
  const expression: FileTest = { kind: 'any', tests: [skipped, { kind: 'select' }] };
  return listed(paths.length > 0 ? paths : [HERE], dir, { expression, filters });
}

export function listedByRipgrep({ args, dir }: Call): Listed[] {
  const search = searchOf('rg', args, `${LISTING} 0 g glob t type hidden`);
  if (!search?.options.has(LISTING)) return [];
  const { options, pattern, paths } = search;
  const globs = options.values('g glob');
  const [wanted, unwanted] = [false, true].map((is) => globs.filter(({ value }) => value.startsWith('!') === is));
  const within = (end: string) => (glob: string) =>
    matching('path', `(^|/)${globSource(glob.replace(/^!?\/?|\/$/g, ''), 'nested')}${end}`);
  const filters = [not(anyOf(unwanted ?? [], within('(/|$)')))];
  if (wanted?.length) filters.push(anyOf(wanted, within('$')));
  if (options.has('t type')) {
    filters.push(anyOf(options.values('t type'), (type) => matching('name', `\\.(${RG_TYPES[type] ?? type})$`)));
  }
  if (!options.has('hidden')) filters.push(not(matching('path', '(^|/)\\.[^./]')));
  filters.push({ kind: 'holds', pattern });
  return listed(paths.length > 0 ? paths : [HERE], dir, { among: 'unignored', filters });
}
