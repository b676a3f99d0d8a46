import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeOlder } from '../../platform/files.js';
import type { Listing } from '../../platform/fingerprint.js';
import { isObject, type JsonObject } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { readState, writeState } from '../../platform/state-file.js';
import type { CallStart, CheckHistory, CheckMemory } from './workspace.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const HISTORY_MS = 30 * DAY_MS;

type StoredStart = Omit<Listing, 'entries'> & { atMs: number; entries: [string, string][] };

const isHistory = ({ runs, wrote }: JsonObject): boolean =>
  Array.isArray(wrote) && Array.isArray(runs) && runs.every((run) => isObject(run) && Array.isArray(run.extras));

const fileIn = (dir: string, key: string): string => join(dir, sha256(key).slice(0, 32));

/** Histories are shared by the clone's work trees, since an outcome goes by content and not by place. */
export class DiskCheckMemory implements CheckMemory {
  constructor(private readonly project: Project) {}

  history(check: string): CheckHistory {
    return readState<CheckHistory>(fileIn(this.histories, check), isHistory) ?? { runs: [], wrote: [] };
  }

  remember(check: string, change: (history: CheckHistory) => void): void {
    const history = this.history(check);
    if (history.runs.length === 0) removeOlder(this.histories, HISTORY_MS);
    change(history);
    writeState(fileIn(this.histories, check), history);
  }

  startOf(call: string): CallStart | undefined {
    const stored = readState<StoredStart>(fileIn(this.starts, call), ({ entries }) => Array.isArray(entries));
    return stored && { atMs: stored.atMs, listing: { ...stored, entries: new Map(stored.entries) } };
  }

  noteStart(call: string, start: CallStart | undefined): void {
    const path = fileIn(this.starts, call);
    if (start) writeState(path, { ...start.listing, atMs: start.atMs, entries: [...start.listing.entries] });
    else rmSync(path, { force: true });
    // A call that the host refuses never ends.
    removeOlder(this.starts, DAY_MS);
  }

  editedAtMs(): number {
    return readState<{ atMs: number }>(this.edited, ({ atMs }) => typeof atMs === 'number')?.atMs ?? 0;
  }

  noteEdit(atMs: number): void {
    writeState(this.edited, { atMs });
  }

  private get histories(): string {
    return join(this.project.common, 'checks');
  }

  private get starts(): string {
    return join(this.project.local, 'running-checks');
  }

  private get edited(): string {
    return join(this.project.local, 'edited');
  }
}
