/** Which files a cmdlet's paths and filters name. What is in doubt names none. */
import type { Arg, Listed } from '../../model.js';
import { listed, matching, not } from '../../programs/listed.js';
import { literal, unknown } from '../../scope.js';
import type { FileTest } from '../../types.js';
import type { CmdletCall } from '../model.js';
import { filesIn, itemsOf, like } from '../paths.js';

export const PATHS = 'Path@ LiteralPath|PSPath|LP';
export const FILTERS = 'Filter Include Exclude Force! Credential';
export const ASKS = 'WhatIf|wi! Confirm|cf!';

const IS_FILE: FileTest = { kind: 'type', letters: 'f' };
const IS_FOLDER: FileTest = { kind: 'type', letters: 'd' };

/** Filters also apply to the folders that a wildcard matches. */
const UNFILTERABLE = /\[|[*?].*\//;

const standingFor = (arg: Arg, found: Listed[]): Arg => ({ ...arg, literal: undefined, found });

/** Its paths, or without any, those that come down the pipeline. */
export function pathsOf({ get, piped }: CmdletCall): Arg[] {
  const exact = get('LiteralPath');
  return exact ? filesIn(exact, false) : filesIn(get('Path') ?? piped, true);
}

/** Unlike a POSIX shell, PowerShell never takes a wildcard for a name: `app\[id]` is `app\i` or `app\d`, or nothing. */
export function existing(path: Arg, dir: string | undefined): Arg {
  if (!path.glob) return path;
  return { ...path, found: listed([path], dir, { maxDepth: 0, filters: [like('path', [path.value])] }) };
}

/** The test of a name by `-Filter` and `-Include`, and that by `-Exclude`. Undefined if one is unknown. */
function nameTests({ get }: CmdletCall): { wanted: FileTest[]; excluded: FileTest } | undefined {
  const [filter = [], include = [], exclude = []] = ['Filter', 'Include', 'Exclude'].map((name) =>
    itemsOf(get(name)).map((item) => item.literal ?? '`'),
  );
  if ([...filter, ...include, ...exclude].some((one) => /[`\\/[\]]/.test(one))) return undefined;
  const wanted = [filter, include].filter((list) => list.length > 0).map((list) => like('name', list));
  return { wanted, excluded: like('name', exclude) };
}

/** Leaves out what passes `test`, with all below it. */
const pruning = (test: FileTest): FileTest => ({
  kind: 'any',
  tests: [{ kind: 'all', tests: [test, { kind: 'prune' }] }, { kind: 'select' }],
});

/** Without `-Force`, a name with a dot in front is hidden on Linux and macOS. */
function hidden(start: Arg, { has }: CmdletCall): FileTest[] {
  return has('Force') ? [] : [{ kind: 'all', tests: [matching('name', '^\\.'), not(like('path', [start.value]))] }];
}

/** The files that a cmdlet changes. With filters these are only files, and with `deep` those below its paths too. */
export function filtered(call: CmdletCall, deep: boolean = false): Arg[] {
  const paths = pathsOf(call);
  if (!call.has('Filter Include Exclude')) return paths.map((path) => existing(path, call.dir));
  const names = nameTests(call);
  return paths.map((path) => {
    if (!names || path.literal === undefined || UNFILTERABLE.test(path.value)) return standingFor(path, []);
    const expression = pruning({ kind: 'any', tests: [names.excluded, ...hidden(path, call)] });
    const filters = [IS_FILE, ...names.wanted];
    return standingFor(
      path,
      listed([path], call.dir, { expression, filters, maxDepth: deep && !call.has('LiteralPath') ? undefined : 0 }),
    );
  });
}

function childrenAt(path: Arg, call: CmdletCall, filters: FileTest[]): Listed[] {
  const { has, get, dir } = call;
  const search = (start: Arg, tests: FileTest[], maxDepth: number | undefined): Listed[] => {
    const expression = pruning({ kind: 'any', tests: hidden(start, call) });
    const isStart: FileTest = { kind: 'all', tests: [IS_FOLDER, like('path', [start.value])] };
    return listed([start], dir, { expression, filters: [...(start.glob ? [] : [not(isStart)]), ...tests], maxDepth });
  };
  if (path.literal === undefined || path.value.includes('[')) return [];
  if (has('Filter Include Exclude') && UNFILTERABLE.test(path.value)) return [];
  if (!has('Recurse Depth')) {
    // Here `-Include` and `-Exclude` may apply to a folder, or to what it holds.
    const isOdd = path.glob ? has('Exclude') : has('Include') || (has('Exclude') && has('File Directory Filter'));
    return isOdd ? [] : search(path, filters, path.glob ? 0 : 1);
  }
  const depth = has('Depth') ? Number(get('Depth')?.literal) + 1 : undefined;
  if (Number.isNaN(depth) || (depth !== undefined && (path.glob || has('Include Exclude')))) return [];
  if (!path.glob) return search(path, filters, depth);
  // `src\*.log` is looked for at every depth of `src`.
  const [, folder, name] = /^([^*?]*\/|)(\*(?:\.\w+)?)$/.exec(path.value) ?? [];
  return name && !has('Filter Include Exclude')
    ? search(literal(folder || '.'), [like('name', [name]), ...filters], undefined)
    : [];
}

/** What `Get-ChildItem` lists in these paths. */
export function children(paths: readonly Arg[], call: CmdletCall): Arg {
  const { has } = call;
  const names = has('Name Attributes Hidden ReadOnly System') ? undefined : nameTests(call);
  if (!names) return unknown('$(…)');
  const types = [...(has('File') ? [IS_FILE] : []), ...(has('Directory') ? [IS_FOLDER] : [])];
  const filters = [...types, ...names.wanted, not(names.excluded)];
  return standingFor(
    unknown('$(…)'),
    paths.flatMap((path) => childrenAt(path, call, filters)),
  );
}
