import { basename, extname, normalize } from 'node:path';
import { analyseShell } from '../analysis/shell/analyse.js';
import { gitStep } from '../analysis/shell/git-step.js';
import type { ShellAnalysis, ShellWrite, SimpleCommand } from '../analysis/shell/types.js';
import type { CallKind } from '../events/values.js';
import { hasGlob } from '../platform/glob.js';
import { groupBy, sumOf, unique, unlessEmpty } from '../platform/lists.js';
import type { Origin, ToolCall } from './signal.js';
import type { Place, Target, Workspace } from './workspace/workspace.js';

/** Paths of one call that are looked up. Writes past it are judged by their names alone. */
const MAX_PLACES = 200;

/** What a call will do, worked out once for all middleware. */
export interface CallFacts {
  kind: CallKind;
  /** Files whose content the agent gets to see. */
  reads: Place[];
  searches: Place[];
  writes: Target[];
  /** What the host says a command changed, beyond `writes`. */
  unforeseen: Target[];
  query?: string;
  growth?: number;
  /** For a shell command. */
  shell?: {
    analysis: ShellAnalysis;
    start: Place;
    /** The files behind some of the analysis's paths, with globs expanded. */
    filesBehind(paths: readonly string[]): Place[];
  };
}

export const NOTHING_KNOWN: CallFacts = { kind: 'other', reads: [], searches: [], writes: [], unforeseen: [] };

/** Programs that print what they find inside files. */
export const SEARCHERS = new Set(['grep', 'egrep', 'rg', 'ag', 'ack']);

function queryOf({ commands }: ShellAnalysis): string | undefined {
  const search = commands.find((command) => SEARCHERS.has(command.program));
  const afterOption = (index: number): boolean =>
    /^(-[ABCmgtf]|--(include|exclude|exclude-dir|glob|type))$/.test(search?.args[index - 1] ?? '');
  return search?.args.find((argument, index) => !argument.startsWith('-') && !afterOption(index));
}

const isEditor = ({ program }: SimpleCommand): boolean => /^(g?sed|perl)$/.test(program);

/** What `sed -i s/old/new/` adds where it matches, so that a rename in the shell looks like one made with a tool. */
function growthOf({ commands }: ShellAnalysis): number | undefined {
  const scripts = commands.filter(isEditor).flatMap(({ args }) => args);
  const script = scripts.find((argument) => /^s[/|#,@]/.test(argument)) ?? '';
  const [, from, to, flags] = script.replaceAll('\\/', '_').split(script.charAt(1));
  return from && to !== undefined && /^[gIi]*$/.test(flags ?? '?') ? to.length - from.length : undefined;
}

/** What a checkout, a pull or a stash brings into the work tree is not the agent's work. */
function movesTree(command: SimpleCommand): boolean {
  return /^(checkout|switch|pull|merge|rebase|cherry-pick|revert|am|stash|reset)$/.test(gitStep(command)?.verb ?? '');
}

function kindOfWrites(targets: readonly Target[]): CallKind {
  const writes = targets.filter(({ formatted }) => !formatted);
  return writes.length > 0 && writes.every((write) => write.mode === 'replace') ? 'write' : 'edit';
}

/** These put a new file in a link's place, where others write through it. */
const REPLACERS = new Set(['sed', 'gsed', 'perl', 'mv', 'ln', 'install']);

/** One target for each file and mode, with the texts of all. */
function distinct(targets: Target[]): Target[] {
  return [...groupBy(targets, (one) => `${one.mode} ${one.absolute}`).values()].map((same) => ({
    ...(same[0] as Target),
    texts: unlessEmpty(unique(same.flatMap(({ texts }) => texts ?? []))),
    formatted: same.every(({ formatted }) => formatted) || undefined,
    moved: same.every(({ moved }) => moved) || undefined,
    needsFile: same.every(({ needsFile }) => needsFile) || undefined,
    restoredFrom: same.every((one) => one.restoredFrom === same[0]?.restoredFrom) ? same[0]?.restoredFrom : undefined,
  }));
}

/** Only the disk can say which files a search finds, or which a formatter takes from a folder. */
const needsDisk = ({ path, selection, formatter }: ShellWrite): boolean =>
  selection !== undefined || (formatter !== undefined && extname(path) === '');

/** `git checkout NAME` restores a file if there is one of that name, which the line alone does not show. */
function checkedOut(command: SimpleCommand, cwd: string, workspace: Workspace): ShellWrite[] {
  const { verb, rest = [], chdir = [] } = gitStep(command) ?? {};
  const names = rest.filter((word) => !/^(-[fq]+|--force|--quiet)$/.test(word));
  if (verb !== 'checkout' || command.dir === undefined || names.some((word) => /^[-.]|^\//.test(word))) return [];
  const folder = [command.dir, ...chdir].reduce((from, dir) => workspace.locate(dir, from).absolute, cwd);
  const places = names.slice(0, MAX_PLACES).map((name) => workspace.locate(name, folder));
  const [first] = places;
  const { files } = workspace;
  if (!first || !files?.exists(first) || files.gitAt(first)?.isCommit(names[0] ?? '') !== false) return [];
  return places.map(({ absolute }) => ({ path: absolute, mode: 'replace', recursive: true, restoredFrom: '' }));
}

const isMove = (command: SimpleCommand): boolean => (gitStep(command)?.verb ?? command.program) === 'mv';

function shellTargets({ commands, ...line }: ShellAnalysis, cwd: string, workspace: Workspace, call: string): Target[] {
  const restores = new Map(commands.map((command) => [command, checkedOut(command, cwd, workspace)]));
  const misread = new Set(commands.flatMap((command) => (restores.get(command)?.length ? command.writes : [])));
  const isMisread = (write: ShellWrite): boolean => misread.has(write) && write.restoredFrom !== undefined;
  const writes = [...line.writes.filter((write) => !isMisread(write)), ...[...restores.values()].flat()];
  const moves = new Set(commands.filter(isMove).flatMap((command) => command.writes));
  const edits = new Set(commands.filter(isEditor).flatMap((command) => command.writes));
  const args = writes.length > 0 ? commands.flatMap((command) => command.args) : [];
  const slashed = new Set(args.filter((argument) => argument.endsWith('/')).map((argument) => basename(argument)));
  const replaces = commands.some(({ program }) => REPLACERS.has(program));

  function placesOf(write: ShellWrite, index: number): Place[] {
    if (needsDisk(write) && (!workspace.files || index >= MAX_PLACES)) return [];
    if (index >= MAX_PLACES) return [workspace.locate(write.path, cwd)];
    if (write.selection || write.formatter) return workspace.targetsOf(write, cwd, call);
    // `rm -r link/` empties the folder that the link points to.
    const through = write.mode === 'remove' && write.recursive && !write.glob && slashed.has(basename(write.path));
    const targets = workspace.targetsOf(through ? { ...write, path: `${write.path}/` } : write, cwd, call);
    const names =
      replaces && write.mode !== 'remove' ? workspace.targetsOf({ ...write, mode: 'remove' }, cwd, call) : [];
    return [...targets, ...names];
  }

  return distinct(
    writes.flatMap((write, index) => {
      const { mode, text, formatter, restoredFrom, glob } = write;
      const how = {
        mode,
        restoredFrom,
        texts: text && [text],
        formatted: formatter !== undefined,
        moved: mode === 'remove' && moves.has(write),
        needsFile: mode === 'remove' || (mode === 'modify' && glob && edits.has(write)),
      };
      return placesOf(write, index).map((place) => ({ ...place, ...how }));
    }),
  );
}

function filesBehind(paths: readonly string[], start: Place, workspace: Workspace): Place[] {
  return paths
    .slice(0, MAX_PLACES)
    .flatMap((path): Place[] =>
      hasGlob(path)
        ? workspace.targetsOf({ path, mode: 'modify', glob: true }, start.absolute, '')
        : [workspace.locate(path, start.absolute)],
    );
}

const isAmong = (places: readonly Place[], { absolute }: Place): boolean =>
  places.some((place) => place.absolute === absolute);

export function describeCall(
  call: ToolCall,
  origin: Origin,
  workspace: Workspace,
  changed: readonly string[] = [],
): CallFacts {
  const { action } = call;
  const { session } = origin;
  const cwd = (action.fromRoot && workspace.masking.root) || origin.cwd;
  const places = (paths: readonly string[], from: string = cwd): Place[] =>
    unique(paths.slice(0, MAX_PLACES)).map((path) => workspace.locate(path, from));
  switch (action.kind) {
    case 'read':
      return { ...NOTHING_KNOWN, kind: 'lookup', reads: places(action.paths) };
    case 'search':
      return { ...NOTHING_KNOWN, kind: 'lookup', searches: places(action.paths), query: action.query };
    case 'write': {
      const writes = distinct(
        action.edits.flatMap(({ path, mode, content, replacements, cell }) => {
          const texts = (content ?? replacements ?? cell) === undefined ? undefined : [{ content, replacements, cell }];
          // A host may fold `..` before the system follows the links in front of it.
          return unique(path.includes('..') ? [path, normalize(path)] : [path]).map((one) => ({
            ...workspace.locate(one, cwd),
            mode,
            texts,
          }));
        }),
      );
      const known = action.edits.some((edit) => edit.growth !== undefined);
      const growth = known ? sumOf(action.edits, (edit) => edit.growth ?? 0) : undefined;
      return { ...NOTHING_KNOWN, kind: kindOfWrites(writes), writes, growth };
    }
    case 'shell': {
      const analysis = analyseShell(action.command);
      const start = workspace.locate(action.dir ?? '.', cwd);
      const writes = shellTargets(analysis, start.absolute, workspace, `${session} ${call.id}`);
      const diff = changed.length > 0 && analysis.commands.some(movesTree) ? [] : changed;
      const touched = places(diff);
      const reported = touched.filter((place) => !isAmong(writes, place));
      // Only a call's first files are followed, and a search or a folder may name many that stay as they are.
      writes.sort((a, b) => Number(isAmong(touched, b)) - Number(isAmong(touched, a)));
      const kinds = {
        write: kindOfWrites(writes),
        lookup: 'lookup',
        other: 'shell',
      } as const;
      return {
        kind: kinds[analysis.kind],
        reads: places(analysis.reads, start.absolute),
        searches: places(analysis.searches, start.absolute),
        writes,
        unforeseen: reported.map((place) => ({ ...place, mode: 'modify' })),
        query: analysis.kind === 'lookup' ? queryOf(analysis) : undefined,
        growth: kinds[analysis.kind] === 'edit' ? growthOf(analysis) : undefined,
        shell: { analysis, start, filesBehind: (paths) => filesBehind(paths, start, workspace) },
      };
    }
    case 'delegate':
      return { ...NOTHING_KNOWN, kind: 'delegate' };
    default:
      return NOTHING_KNOWN;
  }
}

/** The project's paths among `places`, as many as an event holds. */
export function storedPaths(places: readonly Place[]): string[] {
  return unique(places.flatMap(({ path }) => (path === undefined || path === '.' ? [] : [path]))).slice(0, 20);
}

export function inRepository<P extends Place>(places: readonly P[]): (P & { path: string })[] {
  return places.filter((place): place is P & { path: string } => place.path !== undefined);
}
