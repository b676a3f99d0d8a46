/** Finds transcripts, and reads the files of a session as one. */
import { readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { HOSTS } from '../../hosts/index.js';
import type { TimedSignal, TranscriptReader } from '../../hosts/transcript.js';
import { InputError } from '../../platform/errors.js';
import { statOf } from '../../platform/files.js';
import { groupBy, sumOf, unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import { within } from './names.js';
import { newTally, openTranscript, startOf, type Tally } from './transcript-file.js';

const READERS = HOSTS.flatMap(({ transcripts }) => transcripts ?? []);

/** A compression that cannot be read counts too, so that its files are reported as skipped. */
const TRANSCRIPT_NAME = /\.jsonl?(\.(gz|zst|xz|bz2|lz4|br))?$/i;
/** Files that may be a host's index or notes. They are reported as skipped only if named. */
const SIDE_FILE = /\.json$/i;
const SKIPPED_FOLDERS = new Set(['.git', 'node_modules', '.orchestration']);

interface Part {
  path: string;
  reader: TranscriptReader;
  first: TimedSignal;
}

/** A session's own file and those of its subagents. */
export interface Recording {
  reader: TranscriptReader;
  /** Where the session began. */
  cwd: string;
  /** The earliest first. */
  parts: Part[];
}

export interface Discovered {
  /** The earliest first. */
  recordings: Recording[];
  files: number;
  bytes: number;
  /** Files that no reader knows, or that hold no conversation. */
  skipped: string[];
}

/** Lists transcript files. Links to folders are not followed, since they may loop. */
function filesAt(path: string): string[] {
  if (!statOf(path)?.isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const inner = join(path, entry.name);
    if (entry.isDirectory()) return SKIPPED_FOLDERS.has(entry.name) ? [] : filesAt(inner);
    // While a host compresses a transcript or resumes it, both forms are there, and the plain one is current.
    if (inner.endsWith('.zst') && statOf(inner.slice(0, -'.zst'.length))) return [];
    return TRANSCRIPT_NAME.test(entry.name) && statOf(inner)?.isFile() ? [inner] : [];
  });
}

async function partAt(path: string): Promise<Part | undefined> {
  const start = await startOf(path);
  const reader = READERS.find((one) => one.recognises(start));
  if (!reader) return undefined;
  for await (const first of reader.signals(openTranscript(path, newTally()))) return { path, reader, first };
  return undefined;
}

async function discover(paths: readonly string[], wanted: (cwd: string) => boolean): Promise<Discovered> {
  const parts: Part[] = [];
  const skipped: string[] = [];
  const named = new Set(paths.map((path) => realpathSync(path)));
  for (const path of unique(paths.flatMap(filesAt).map((file) => realpathSync(file)))) {
    const part = await partAt(path);
    if (part) parts.push(part);
    else if (!SIDE_FILE.test(path) || named.has(path)) skipped.push(path);
  }
  parts.sort((a, b) => a.first.atMs - b.first.atMs || compareText(a.path, b.path));
  const recordings = [...groupBy(parts, ({ first }) => first.session).values()]
    .map((own): Recording => {
      const { reader, first } = own.find((part) => !part.first.agent) ?? (own[0] as Part);
      return { reader, cwd: first.cwd, parts: own };
    })
    .filter(({ cwd }) => wanted(cwd));
  const files = recordings.flatMap((recording) => recording.parts);
  return { recordings, skipped, files: files.length, bytes: sumOf(files, ({ path }) => statOf(path)?.size ?? 0) };
}

/** The transcripts in these files and folders. A file brings along the folder of the same name, which has its subagents. */
export async function transcriptsAt(paths: readonly string[]): Promise<Discovered> {
  for (const path of paths) {
    const stats = statOf(path);
    if (!stats?.isFile() && !stats?.isDirectory()) throw new InputError(`${path} is not a file or a folder`);
  }
  const companions = paths.map((path) => path.replace(TRANSCRIPT_NAME, '')).filter((path) => statOf(path));
  const found = await discover(unique([...paths, ...companions]), () => true);
  if (found.files > 0) return found;
  const hosts = READERS.map(({ dialect }) => dialect.name).join(', ');
  throw new InputError(`found no transcript in ${paths.join(', ')}; orch reads those of: ${hosts}`);
}

/** The transcripts, on this machine, of sessions that began under `roots`. */
export function transcriptsOf(roots: readonly string[]): Promise<Discovered> {
  const paths = READERS.flatMap((reader) => reader.locations(roots, process.env, homedir()));
  return discover(
    paths.filter((path) => statOf(path)),
    (cwd) => roots.some((root) => within(root, cwd)),
  );
}

/** A recording's signals, merged by time in each file's own order. Files are opened as needed. */
export async function* signalsOf({ parts }: Recording, tally: Tally): AsyncGenerator<TimedSignal> {
  const waiting = parts.toReversed();
  const open: { head: TimedSignal; rest: AsyncIterator<TimedSignal> }[] = [];
  while (open.length + waiting.length > 0) {
    let first = open[0];
    for (const one of open) if (first && one.head.atMs < first.head.atMs) first = one;
    const due = waiting.at(-1);
    if (due && (!first || due.first.atMs <= first.head.atMs)) {
      waiting.pop();
      const rest = due.reader.signals(openTranscript(due.path, tally))[Symbol.asyncIterator]();
      const next = await rest.next();
      if (!next.done) open.push({ head: next.value, rest });
    } else if (first) {
      yield first.head;
      const next = await first.rest.next();
      if (next.done) open.splice(open.indexOf(first), 1);
      else first.head = next.value;
    }
  }
}
