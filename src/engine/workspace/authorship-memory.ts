import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, removeOlder, statOf } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import { isObject, type JsonObject } from '../../platform/json.js';
import { fromKept, type PathChange, toKept } from '../../platform/kept-path.js';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';

/** Some file systems round a time down by this much. */
const ROUNDING_MS = 2000;

/** Changes that one session made to a file, one upon the other. */
export interface Stretch {
  session: string;
  /** What it found, then what it left each time. `''` is no file. */
  hashes: string[];
  /** Of the last change. */
  atMs: number;
}

/** A file that a session has read or written. `hash` holds for as long as the file has that `stamp`. */
export interface Watched {
  absolute: string;
  stamp?: string;
  hash?: string;
}

/** How a running command found things. */
export interface CommandStart {
  atMs: number;
  found: Watched[];
  /** The tops of the work trees whose uncommitted files were listed. */
  surveyed: string[];
}

/** The time that one command took. */
export interface Span {
  fromMs: number;
  toMs: number;
  surveyed?: true;
  /** It left git with conflicts in these files: hashes of their paths from the top. */
  conflicts?: string[];
}

/** One session's commands in one work tree. */
export interface Commands {
  session: string;
  /** The latest last. */
  spans: Span[];
  /** The same hashes, of the files that held anyone else's uncommitted changes at the last survey. */
  foreign: string[];
}

type Folder = 'files' | 'watched' | 'running' | 'commands';

const hasObjects =
  (field: string) =>
  (value: JsonObject): boolean => {
    const list = value[field];
    return Array.isArray(list) && list.every(isObject);
  };

const isCommands = (value: JsonObject): boolean => hasObjects('spans')(value) && Array.isArray(value.foreign);

/**
 * Who changed what, for all work trees of the clone. It lives for one signal. Methods that return nothing are for
 * effects only.
 */
export class AuthorshipMemory {
  private readonly recent = new Map<string, { sinceMs: number; commands: Commands[] }>();

  constructor(private readonly project: Project) {}

  /** The latest last. */
  stretches(absolute: string): Stretch[] {
    return readState<{ stretches: Stretch[] }>(this.path('files', absolute), hasObjects('stretches'))?.stretches ?? [];
  }

  keepStretches(absolute: string, stretches: Stretch[]): void {
    writeState(this.path('files', absolute), { stretches });
  }

  watched(session: string): Watched[] {
    const kept = readState<{ files: Watched[] }>(this.path('watched', session), hasObjects('files'));
    return this.watchedWith(fromKept, kept?.files ?? []);
  }

  keepWatched(session: string, files: Watched[]): void {
    writeState(this.path('watched', session), { files: this.watchedWith(toKept, files) });
  }

  startOf(call: string): CommandStart | undefined {
    const kept = readState<CommandStart>(
      this.path('running', call),
      (value) => hasObjects('found')(value) && Array.isArray(value.surveyed),
    );
    return kept && this.startWith(fromKept, kept);
  }

  /** Undefined forgets it. */
  keepStart(call: string, start: CommandStart | undefined): void {
    if (start) writeState(this.path('running', call), this.startWith(toKept, start));
    else rmSync(this.path('running', call), { force: true });
  }

  commands(top: string, session: string): Commands {
    return readState<Commands>(this.commandsPath(top, session), isCommands) ?? { session, spans: [], foreign: [] };
  }

  /** Those of every session that has ended a command since the time, and perhaps of more. */
  commandsSince(top: string, timeMs: number): Commands[] {
    const known = this.recent.get(top);
    if (known && known.sinceMs <= timeMs) return known.commands;
    const dir = this.folder('commands');
    const prefix = fileKey(top);
    const commands = namesIn(dir)
      .filter((name) => name.startsWith(prefix) && (statOf(join(dir, name))?.mtimeMs ?? 0) >= timeMs - ROUNDING_MS)
      .flatMap((name) => readState<Commands>(join(dir, name), isCommands) ?? []);
    this.recent.set(top, { sinceMs: timeMs, commands });
    return commands;
  }

  keepCommands(top: string, commands: Commands): void {
    writeState(this.commandsPath(top, commands.session), commands);
  }

  /** Forgets what nobody has touched for `ageMs`. */
  expire(ageMs: number): void {
    for (const name of ['files', 'watched', 'running', 'commands'] as const) removeOlder(this.folder(name), ageMs);
  }

  private watchedWith(change: PathChange, files: readonly Watched[]): Watched[] {
    return files.map((one) => ({ ...one, absolute: change(this.project, one.absolute) }));
  }

  private startWith(change: PathChange, { atMs, found, surveyed }: CommandStart): CommandStart {
    return { atMs, found: this.watchedWith(change, found), surveyed: surveyed.map((top) => change(this.project, top)) };
  }

  private folder(name: Folder): string {
    return join(this.project.common, 'authors', name);
  }

  private path(folder: Folder, key: string): string {
    return join(this.folder(folder), fileKey(key));
  }

  private commandsPath(top: string, session: string): string {
    return this.path('commands', top) + fileKey(session);
  }
}
