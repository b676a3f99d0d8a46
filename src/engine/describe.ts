import { basename, normalize } from 'node:path';
import { type Check, recogniseChecks } from '../analysis/checks/recognise.js';
import { analyseShell } from '../analysis/shell/analyse.js';
import type { ShellAnalysis, SimpleCommand } from '../analysis/shell/types.js';
import type { CallKind } from '../events/values.js';
import { sumOf, unique } from '../platform/lists.js';
import type { Settings } from './settings/settings.js';
import type { ToolCall, ToolResult } from './signal.js';
import type { Content, FileMemory, Files, Place, Target, Workspace } from './workspace/workspace.js';

/** Paths of one call that are looked up. Writes past it are judged by their names alone. */
const MAX_PLACES = 200;

/** Files of one call whose content is followed from before it to after. */
export const MAX_FOLLOWED = 20;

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
  shell?: { analysis: ShellAnalysis; checks: Check[]; start: Place };
}

const SEARCHERS = new Set(['grep', 'egrep', 'rg', 'ag', 'ack']);

function queryOf({ commands }: ShellAnalysis): string | undefined {
  const search = commands.find((command) => SEARCHERS.has(command.program));
  const afterOption = (index: number): boolean =>
    /^(-[ABCmgtf]|--(include|exclude|exclude-dir|glob|type))$/.test(search?.args[index - 1] ?? '');
  return search?.args.find((argument, index) => !argument.startsWith('-') && !afterOption(index));
}

/** What `sed -i s/old/new/` adds where it matches, so that a rename in the shell looks like one made with a tool. */
function growthOf({ commands }: ShellAnalysis): number | undefined {
  const scripts = commands.flatMap(({ program, args }) => (/^(g?sed|perl)$/.test(program) ? args : []));
  const script = scripts.find((argument) => /^s[/|#,@]/.test(argument)) ?? '';
  const [, from, to, flags] = script.replaceAll('\\/', '_').split(script.charAt(1));
  return from && to !== undefined && /^[gIi]*$/.test(flags ?? '?') ? to.length - from.length : undefined;
}

/** What a checkout, a pull or a stash brings into the work tree is not the agent's work. */
function movesTree({ program, args }: SimpleCommand): boolean {
  const verb = args.find((argument, index) => !argument.startsWith('-') && !/^-[Cc]$/.test(args[index - 1] ?? ''));
  return program === 'git' && /^(checkout|switch|pull|merge|rebase|stash|reset)$/.test(verb ?? '');
}

function kindOfWrites(writes: readonly Target[]): CallKind {
  return writes.length > 0 && writes.every((write) => write.mode === 'replace') ? 'write' : 'edit';
}

/** These put a new file in a link's place, where others write through it. */
const REPLACERS = new Set(['sed', 'gsed', 'perl', 'mv', 'ln', 'install']);

const distinct = (targets: Target[]): Target[] => [
  ...new Map(targets.map((one) => [`${one.mode} ${one.absolute}`, one])).values(),
];

function shellTargets({ writes, commands }: ShellAnalysis, cwd: string, workspace: Workspace): Target[] {
  const args = writes.length > 0 ? commands.flatMap((command) => command.args) : [];
  const slashed = new Set(args.filter((argument) => argument.endsWith('/')).map((argument) => basename(argument)));
  const replaces = commands.some(({ program }) => REPLACERS.has(program));
  return distinct(
    writes.flatMap((write, index) => {
      if (index >= MAX_PLACES) return [{ ...workspace.locate(write.path, cwd), mode: write.mode }];
      // `rm -r link/` empties the folder that the link points to.
      const through = write.mode === 'remove' && write.recursive && !write.glob && slashed.has(basename(write.path));
      const targets = workspace.targetsOf(through ? { ...write, path: `${write.path}/` } : write, cwd);
      const names = replaces && write.mode !== 'remove' ? workspace.targetsOf({ ...write, mode: 'remove' }, cwd) : [];
      return [...targets, ...names.map((name) => ({ ...name, mode: write.mode }))];
    }),
  );
}

export function describeCall(
  call: ToolCall,
  cwd: string,
  workspace: Workspace,
  settings: Settings,
  changed: readonly string[] = [],
): CallFacts {
  const { action } = call;
  const none = { reads: [], searches: [], writes: [], unforeseen: [] };
  const places = (paths: readonly string[], from: string = cwd): Place[] =>
    unique(paths.slice(0, MAX_PLACES)).map((path) => workspace.locate(path, from));
  switch (action.kind) {
    case 'read':
      return { ...none, kind: 'lookup', reads: places(action.paths) };
    case 'search':
      return { ...none, kind: 'lookup', searches: places(action.paths), query: action.query };
    case 'write': {
      const writes = distinct(
        action.edits.flatMap(({ path, mode }) =>
          // A host may fold `..` before the system follows the links in front of it.
          unique(path.includes('..') ? [path, normalize(path)] : [path]).map((one) => ({
            ...workspace.locate(one, cwd),
            mode,
          })),
        ),
      );
      const known = action.edits.some((edit) => edit.growth !== undefined);
      const growth = known ? sumOf(action.edits, (edit) => edit.growth ?? 0) : undefined;
      return { ...none, kind: kindOfWrites(writes), writes, growth };
    }
    case 'shell': {
      const analysis = analyseShell(action.command);
      const checks = recogniseChecks(analysis.commands, settings.middleware.checks.commands);
      const start = workspace.locate(action.dir ?? '.', cwd);
      const writes = shellTargets(analysis, start.absolute, workspace);
      const diff = changed.length > 0 && analysis.commands.some(movesTree) ? [] : changed;
      const reported = places(diff).filter((place) => !writes.some(({ absolute }) => absolute === place.absolute));
      const kinds = {
        write: kindOfWrites(writes),
        lookup: 'lookup',
        other: checks.length > 0 ? 'check' : 'shell',
      } as const;
      return {
        kind: kinds[analysis.kind],
        reads: places(analysis.reads, start.absolute),
        searches: places(analysis.searches, start.absolute),
        writes,
        unforeseen: reported.map((place) => ({ ...place, mode: 'modify' })),
        query: analysis.kind === 'lookup' ? queryOf(analysis) : undefined,
        growth: kinds[analysis.kind] === 'edit' ? growthOf(analysis) : undefined,
        shell: { analysis, checks, start },
      };
    }
    case 'delegate':
      return { ...none, kind: 'delegate' };
    default:
      return { ...none, kind: 'other' };
  }
}

/** The project's paths among `places`, as many as an event holds. */
export function storedPaths(places: readonly Place[]): string[] {
  return unique(places.flatMap(({ path }) => (path === undefined || path === '.' ? [] : [path]))).slice(0, 20);
}

export function inRepository<P extends Place>(places: readonly P[]): (P & { path: string })[] {
  return places.filter((place): place is P & { path: string } => place.path !== undefined);
}

export interface Changed {
  target: Target & { path: string };
  /** Undefined when no hook saw the file before the call. */
  before: FileMemory['before'];
  after: Content | undefined;
}

/** The files that a finished call did change. Where they were seen before it, the disk decides, not its status. */
export function changedBy(
  facts: CallFacts,
  { call, result }: { call: ToolCall; result: ToolResult },
  files: Files,
): Changed[] {
  const targets = new Map(
    inRepository([...facts.writes, ...facts.unforeseen]).map((target) => [target.absolute, target]),
  );
  return [...targets.values()].slice(0, MAX_FOLLOWED).flatMap((target) => {
    const { before: noted, writes } = files.memory(target);
    const before = noted?.callId === call.id ? noted : undefined;
    const after = files.content(target);
    // The host's diff also holds what other agents wrote while the command ran.
    const isNews = writes.length === 0 || writes.at(-1)?.hash !== after?.hash;
    const unseen = facts.unforeseen.includes(target) ? isNews : result.status === 'ok';
    const changed = before ? before.hash !== after?.hash : unseen;
    return changed ? [{ target, before, after }] : [];
  });
}
