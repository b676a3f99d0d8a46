import { MAX_DEPTH } from '../limits.js';
import type { Arg, Call, Effect, Listed } from '../model.js';
import { globSource, patternOf } from '../regex.js';
import { literal, unknown } from '../scope.js';
import type { FileTest } from '../types.js';
import { ALWAYS, listed } from './listed.js';
import { among } from './options.js';
import { contentTest } from './searchers.js';
import { withPlaceholder } from './wrappers.js';

const EXECS = '-exec -execdir -ok -okdir';
const PRINTS = '-print -print0';
const SAVES = '-fprint -fprint0 -fprintf -fls';
const VALUED = `-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -maxdepth -mindepth ${SAVES}`;

/** A word of the expression, with its value or the command that it runs. */
interface Term {
  word: string;
  args: Arg[];
}

interface Search {
  starts: Arg[];
  terms: Term[];
}

function parse(args: Arg[]): Search {
  const rest = args.slice(args.findIndex((arg) => !/^-[HLPE]$/.test(arg.value)));
  const starts: Arg[] = [];
  const terms: Term[] = [];
  for (let at = 0; at < rest.length; at++) {
    const arg = rest[at] as Arg;
    const word = arg.value;
    if (terms.length === 0 && !/^[-(!]/.test(word)) starts.push(arg);
    else if (among(EXECS, word)) {
      const from = at + 1;
      while (at < rest.length && !among('; +', rest[at]?.value ?? '')) at++;
      terms.push({ word, args: rest.slice(from, at) });
    } else terms.push({ word, args: among(VALUED, word) ? rest.slice(++at, at + 1) : [] });
  }
  return { starts: starts.length > 0 ? starts : [literal('.')], terms };
}

/** Undefined for a test that is not understood, such as one of a file's age. */
function testOf({ word, args }: Term): FileTest | undefined {
  const value = args[0]?.literal;
  const [, ignoresCase, subject] = /^-(i?)(name|path|wholename)$/.exec(word) ?? [];
  if (subject && value !== undefined) {
    const pattern = patternOf(`^${globSource(value, 'plain')}$`, ignoresCase);
    return pattern && { kind: subject === 'name' ? 'name' : 'path', pattern };
  }
  if (word === '-type' && value) return { kind: 'type', letters: value };
  if (word === '-empty' || word === '-prune') return { kind: word === '-empty' ? 'empty' : 'prune' };
  if (among(EXECS, word)) return value === 'grep' ? contentTest(args.slice(1)) : undefined;
  return among(`${PRINTS} -delete -ls -true -depth -xdev -mount -maxdepth -mindepth`, word) ? ALWAYS : undefined;
}

/** The expression, which selects the files that reach a term for which `acts` holds. Undefined if that is in doubt. */
function expressionOf(terms: readonly Term[], acts: (term: Term) => boolean): FileTest | undefined {
  const lastAct = terms.findLastIndex(acts);
  let at = 0;
  let isKnown = true;
  const take = (words: string): boolean => among(words, terms[at]?.word ?? '') && ++at > 0;

  function one(depth: number): FileTest {
    isKnown &&= depth < MAX_DEPTH;
    if (take('! -not')) return { kind: 'not', test: one(depth + 1) };
    if (take('(')) {
      const inner = any(depth + 1);
      isKnown &&= take(')');
      return inner;
    }
    const term = terms[at++];
    if (term && acts(term)) return { kind: 'select' };
    const test = term && testOf(term);
    // What follows the action cannot keep a file from it.
    isKnown &&= test !== undefined || (term !== undefined && lastAct >= 0 && at > lastAct && among(EXECS, term.word));
    return test ?? ALWAYS;
  }

  function all(depth: number): FileTest {
    const tests: FileTest[] = [];
    while (isKnown && at < terms.length && !among('-o -or )', terms[at]?.word ?? '')) {
      if (!take('-a -and')) tests.push(one(depth));
    }
    return { kind: 'all', tests };
  }

  function any(depth: number): FileTest {
    const tests = [all(depth)];
    while (take('-o -or')) tests.push(all(depth));
    return { kind: 'any', tests };
  }

  const whole = any(0);
  if (!isKnown || at < terms.length) return undefined;
  return lastAct < 0 ? { kind: 'all', tests: [whole, { kind: 'select' }] } : whole;
}

function reaching({ starts, terms }: Search, dir: string | undefined, acts: (term: Term) => boolean): Listed[] {
  const expression = expressionOf(terms, acts);
  const [minDepth, maxDepth] = ['-mindepth', '-maxdepth'].map((option) => {
    const term = terms.find(({ word }) => word === option);
    return term && Number(term.args[0]?.literal);
  });
  if (!expression || [minDepth, maxDepth].some(Number.isNaN)) return [];
  // A search from what another search found is not followed.
  const known = starts.filter(({ found }) => !found);
  return listed(known, dir, { expression, minDepth, maxDepth });
}

/** The files that `find` prints. With another action and no `-print`, it prints none. */
export function printedByFind({ args, dir }: Call): Listed[] {
  const search = parse(args);
  const has = (words: string): boolean => search.terms.some(({ word }) => among(words, word));
  return has(`${EXECS} -delete -ls`) && !has(PRINTS) ? [] : reaching(search, dir, ({ word }) => among(PRINTS, word));
}

export function find(call: Call): Effect | undefined {
  if (call.program !== 'find') return undefined;
  const search = parse(call.args);
  const effect: Effect = { kind: 'lookup', searches: search.starts, spawns: [] };
  for (const term of search.terms) {
    const { word, args } = term;
    const found = (): Listed[] => reaching(search, call.dir, (one) => one === term);
    if (among(EXECS, word)) effect.spawns?.push(withPlaceholder(args, '{}', found()));
    if (word === '-execdir' || word === '-okdir') effect.spawnsElsewhere = true;
    if (args[0] && among(SAVES, word)) effect.saves = [{ arg: args[0], mode: 'replace' }];
    if (word === '-delete') {
      effect.kind = 'write';
      effect.writes = [...(effect.writes ?? []), { arg: { ...unknown(''), found: found() }, mode: 'remove' }];
    }
  }
  return effect;
}
