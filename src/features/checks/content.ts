/** Works out which content a check ran on, from the files before and after its line. */
import { join } from 'node:path';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { CallFacts } from '../../engine/describe.js';
import type { CallStart, Files, Workspace } from '../../engine/workspace/workspace.js';
import { decodePath, differing, type Listing } from '../../platform/fingerprint.js';
import { type Changes, changesOf, targetsOf } from './changers.js';

const MAX_LOOKED_UP = 200;
/** Names that checks give to what they write. */
const OUTPUT =
  /(^|\/)(\.?coverage[^/]*|htmlcov|\.nyc_output|test-results|playwright-report|__pycache__|\.\w+_cache|dist|target)\/|(^|\/)(\.?coverage|junit|lcov|cover)([.-](?![cm]?[jt]sx?$|py$|go$|rs$)[\w.-]+)?$|\.(log|out|tsbuildinfo)$/;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kt|cs|swift|exs?|c|cc|cpp|h|sh|sql)$/;

export interface Sighting {
  shell: NonNullable<CallFacts['shell']>;
  workspace: Workspace;
  files: Files;
  /** Undefined when no hook saw the call begin. */
  start: CallStart | undefined;
  /** Undefined where git cannot list the files. */
  after: Listing | undefined;
  /** What changed during the check's last run. */
  wrote: readonly string[];
}

export interface RanOn {
  /** `disturbed`: no one content, since the files changed under it. Undefined where git cannot list them. */
  content: Listing | 'disturbed' | undefined;
  /** The files when it started, if those are known. */
  began?: Listing;
  /** What changed while it ran, with no other cause in sight. */
  wrote: string[];
}

/** The most that `commands` may do to the files. */
function changesAmong(commands: readonly SimpleCommand[], { shell, workspace }: Sighting): Changes {
  const all = commands.map((command) => changesOf(command, shell.start, workspace));
  return (['yes', 'maybe'] as const).find((one) => all.includes(one)) ?? 'no';
}

/** Whether a hook saw another call write one of the files meanwhile. */
function isEditedMeanwhile(paths: readonly string[], { top }: Listing, { files, start }: Sighting): boolean {
  return paths.slice(0, MAX_LOOKED_UP).some((path) => {
    const write = files.memory(files.named(join(top, decodePath(path)))).writes.at(-1);
    return write !== undefined && start !== undefined && write.atMs > start.atMs;
  });
}

/**
 * A check's own output belongs to the content that it passed on, or one that writes a report could never pass.
 * Nothing says who wrote a file, so output is what is named like it, changed in the last run too, or is untracked and no source.
 */
function isOutput(path: string, before: Listing, { wrote }: Sighting): boolean {
  const isUntracked = !before.entries.has(path) || before.untracked.includes(path);
  return OUTPUT.test(path) || wrote.includes(path) || (isUntracked && !SOURCE.test(path));
}

export function ranOn(run: SimpleCommand, sighting: Sighting): RanOn {
  const { shell, workspace, start, after } = sighting;
  const { commands } = shell.analysis;
  const at = commands.indexOf(run);
  // What its output is piped through, such as `tee`, is part of the run.
  const end = at + 1 + run.pipedTo.length;
  const earlier = changesAmong(commands.slice(0, at), sighting);
  const later = changesAmong(commands.slice(end), sighting);
  const before = start?.listing.top === after?.top ? start?.listing : undefined;
  if (!before || !after) return { content: later === 'yes' ? 'disturbed' : after, wrote: [] };

  // As in `git stash && npm test; git stash pop`, which ends with the files that it began with.
  const around = [earlier, later];
  if (around.includes('yes') && !around.includes('no')) return { content: 'disturbed', wrote: [] };
  const changed = differing(before, after);
  if (changed.length === 0) return { content: after, wrote: [] };
  const began = earlier === 'no' ? before : undefined;
  if (isEditedMeanwhile(changed, after, sighting)) return { content: 'disturbed', began, wrote: [] };
  if (later !== 'no') return { content: began ?? 'disturbed', began, wrote: [] };
  if (!began) return { content: after, wrote: [] };

  const saved = commands.slice(at, end).flatMap((command) => targetsOf(command, shell.start, workspace));
  const isSaved = (path: string): boolean =>
    saved.some(({ absolute }) => absolute === join(after.top, decodePath(path)));
  const isOwn = changed.every((path) => isOutput(path, before, sighting) || isSaved(path));
  return { content: isOwn ? after : 'disturbed', began, wrote: changed };
}
