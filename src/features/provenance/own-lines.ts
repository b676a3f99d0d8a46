/** Tells the lines that a call wrote from those that it took from somewhere. */
import { join } from 'node:path';
import type { Changed } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { CallStep } from '../../engine/middleware.js';
import { windowOf } from '../../engine/session.js';
import type { Files, Place, Target } from '../../engine/workspace/workspace.js';
import type { LineRange } from '../../events/values.js';
import { sumOf, unique } from '../../platform/lists.js';
import { splitLines } from '../../platform/text.js';
import { linesOf, MAX_LINES, newLines, rangesOf } from './line-ranges.js';
import { lengthOf, printOf } from './reflow.js';
import { originOfText } from './shell-text.js';

type Step = CallStep<'post'>;

/** Files that one written file is compared with. */
const MAX_SOURCES = 20;
const MAX_RECENT_FILES = 6;
/** Of a recent file that is read for the comparison. */
const MAX_RECENT_BYTES = 256 * 1024;
/** The fewest characters that two files share if one repeats the other. */
const MIN_REPEATED_CHARS = 40;

/** A file as the call found it, or as it was when an earlier call removed it. */
function printsBefore({ signal }: Step, files: Files, place: Place): number[] | undefined {
  const { before } = files.memory(place);
  const content = before?.callId === signal.call.id ? undefined : files.content(place);
  return content ? linesOf(content)?.map(printOf) : before?.lines;
}

/** Whether most of one file is in the other. */
function repeats(prints: readonly number[], source: readonly number[]): boolean {
  const [own, other] = [new Set(prints), new Set(source)];
  const shared = sumOf(own, (print) => (other.has(print) ? lengthOf(print) : 0));
  return shared >= MIN_REPEATED_CHARS && shared * 2 > Math.min(sumOf(own, lengthOf), sumOf(other, lengthOf));
}

/** The files, just read or removed, whose text a new file repeats: a move or a copy that the agent typed out. */
export function repeatedBy(step: Step, files: Files, target: Changed['target']): Map<string, number[]> {
  const root = target.absolute.slice(0, -target.path.length);
  const placeOf = (path: string): Place => ({ absolute: join(root, path), path });
  const recent = windowOf(step.session, step.signal.agent).calls.flatMap(({ kind, files: paths }) =>
    paths.filter((path) => kind === 'lookup' || !files.exists(placeOf(path))),
  );
  const removed = inRepository(step.facts.writes).flatMap(({ path, mode }) => (mode === 'remove' ? path : []));
  const paths = unique([...removed, ...recent.reverse()]).filter((path) => path !== target.path);
  const prints = (paths.length > 0 && linesOf(files.content(target))?.map(printOf)) || [];
  return new Map(
    paths.slice(0, MAX_RECENT_FILES).flatMap((path) => {
      const isSmall = (files.content(placeOf(path))?.bytes?.length ?? 0) <= MAX_RECENT_BYTES;
      const source = isSmall && printsBefore(step, files, placeOf(path));
      return source && repeats(prints, source) ? [[path, source] as const] : [];
    }),
  );
}

/** Whether the call itself spells a line out. */
function shownBy({ facts }: Step, { absolute }: Target): (line: string) => boolean {
  const texts = facts.writes.flatMap((write) => (write.absolute === absolute && write.texts) || []);
  const pieces = texts.flatMap(({ content = '', replacements = [] }) => [content, ...replacements.map(({ to }) => to)]);
  const shown = new Set(pieces.flatMap((piece) => splitLines(piece).map((line) => line.trim())));
  return (line) => line.trim() !== '' && shown.has(line.trim());
}

/** Undefined where the call wrote nothing of its own, or that cannot be told. */
export function ownRanges(step: Step, files: Files, changed: Changed): LineRange[] | undefined {
  const { target, before, after } = changed;
  const { shell } = step.facts;
  const origin = shell && originOfText(shell.analysis, shell.start.absolute, target.absolute);
  const old = before && !before.hash ? [] : before?.lines;
  const lines = origin?.typed === false ? undefined : linesOf(after);
  if (!lines || !old) return undefined;
  const named = (origin && shell.filesBehind(origin.from)) ?? [];
  const sources = named.slice(0, MAX_SOURCES).map((place) => printsBefore(step, files, place));
  const repeated = before?.hash ? [] : repeatedBy(step, files, target).values();
  const known = [old, ...sources, ...repeated].flatMap((prints) => prints ?? []);
  const isInDoubt =
    origin?.fetched ||
    named.length > MAX_SOURCES ||
    known.length > 3 * MAX_LINES ||
    (sources.length > 0 && !sources.some(Boolean));
  const written = newLines(known, lines);
  const isShown = isInDoubt && shownBy(step, target);
  return rangesOf(isShown ? written.filter((index) => isShown(lines[index] ?? '')) : written, lines, known);
}
