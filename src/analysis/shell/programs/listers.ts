/** The files whose names reach `xargs` or come out of `$(...)`. A list that is in doubt counts as empty. */
import { MAX_CHAIN } from '../limits.js';
import type { Arg, Call, Listed, Run } from '../model.js';
import { globSource } from '../regex.js';
import type { FileTest } from '../types.js';
import { printedByFind } from './find.js';
import { HERE, listed, matching, narrowed, not, splitGlob } from './listed.js';
import { among, parseOptions } from './options.js';
import { listedByGrep, listedByRipgrep, pathFilter, searchOf } from './searchers.js';

const MAX_LISTED = 64;
const EXCLUDING = /^:(?:[!^]|\(exclude\))/;

function listedByLs({ args, dir }: Call): Listed[] {
  const { operands, has, hasOnly } = parseOptions(args);
  if (!hasOnly('1 a A d r t S')) return [];
  if (has('d')) return listed(operands, dir);
  // What lies in a named folder is printed without the folder, so those names lead nowhere.
  if (operands.length > 0) return listed(operands, dir, { maxDepth: 0, filters: [{ kind: 'type', letters: 'f' }] });
  return listed([HERE], dir, { minDepth: 1, maxDepth: 1, filters: has('a A') ? [] : [not(matching('name', '^\\.'))] });
}

function tracked(pathspecs: Arg[], dir: string | undefined, tests: FileTest[]): Listed[] {
  const excluded = pathspecs.filter(({ value }) => EXCLUDING.test(value));
  if (excluded.some((arg) => arg.literal === undefined)) return [];
  const exclusions = excluded.map(({ value }) =>
    not(
      matching('path', `^(\\./)?${globSource(value.replace(EXCLUDING, '').replace(/^\.\/|\/$/g, ''), 'plain')}(/|$)`),
    ),
  );
  const wanted = pathspecs.filter((arg) => !excluded.includes(arg));
  return (wanted.length > 0 ? wanted : [HERE]).flatMap((arg) => {
    const glob = !arg.glob && arg.literal && /[*?]/.test(arg.literal) ? splitGlob(arg.literal, 'plain') : undefined;
    const filters = [...exclusions, ...(glob ? [glob.test] : []), ...tests];
    return listed([glob?.start ?? (arg.value === '.' ? HERE : arg)], dir, { among: 'tracked', filters });
  });
}

function listedByGit({ args: [verb, ...args], dir }: Call): Listed[] {
  if (verb?.value === 'ls-files') {
    const { operands, hasOnly } = parseOptions(args);
    return hasOnly('z c cached') ? tracked(operands, dir, []) : [];
  }
  const listing = 'l files-with-matches name-only';
  const search = verb?.value === 'grep' ? searchOf('grep', args, `${listing} z`) : undefined;
  return search?.options.has(listing) ? tracked(search.paths, dir, [{ kind: 'holds', pattern: search.pattern }]) : [];
}

function listedBy({ call, source }: Run, depth: number): Listed[] {
  const { program, args, dir } = call;
  const upstream = (): Listed[] => listedByAll(source?.writers, dir, depth + 1);
  if (call.cmdlet) return [];
  switch (program) {
    case 'find':
      return printedByFind(call);
    case 'ls':
      return listedByLs(call);
    case 'git':
      return listedByGit(call);
    case 'rg':
      return source && !args.some(({ found }) => found) ? [] : listedByRipgrep(call);
    case 'echo':
    case 'printf': {
      const isList = program === 'echo' || /^%s(\\[n0]| )$/.test(args[0]?.value ?? '');
      const words = args.slice(program === 'echo' ? 0 : 1).filter(({ value }) => !/^-|\s/.test(value));
      return isList ? listed(words, dir) : [];
    }
    case 'sort':
    case 'uniq':
      return args.every(({ value }) => /^-[urz]+$/.test(value)) ? upstream() : [];
    case 'tr':
      return /^\\n (\\0+| )$/.test(args.map(({ value }) => value).join(' ')) ? upstream() : [];
    default: {
      if (!among('grep egrep fgrep', program)) return [];
      const filter = pathFilter(call);
      return filter ? narrowed(upstream(), [filter]) : listedByGrep(call);
    }
  }
}

/** What these programs print, for one that reads it in `dir`. */
export function listedByAll(writers: readonly Run[] = [], dir: string | undefined, depth = 0): Listed[] {
  const here = depth < MAX_CHAIN ? writers.filter(({ call }) => call.dir === dir) : [];
  // Only a single writer is followed further up, which keeps the work linear.
  return here.flatMap((run) => listedBy(run, here.length > 1 ? MAX_CHAIN : depth)).slice(0, MAX_LISTED);
}
