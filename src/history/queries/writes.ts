/** The ledger's writes, each with only the lines that the agent itself wrote. */
import { relative, resolve } from 'node:path';
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { ShellAnalysis } from '../../analysis/shell/types.js';
import type { LinesMarked } from '../../events/lines.js';
import { type ShellIdentified, syntaxOf } from '../../events/shells.js';
import type { LedgerEvent, SessionStarted, ToolCompleted, ToolRequested } from '../../events/types.js';
import type { CheckRun, FileChange, LineRange } from '../../events/values.js';
import { decodePrints } from '../../features/provenance/reflow.js';
import { originOfText, type TextOrigin } from '../../features/provenance/shell-text.js';
import { toPosix } from '../../platform/project.js';

/** Stands for the project's root, which events leave out. */
const ROOT = resolve('/project');

type Request = ToolRequested & { syntax?: ShellIdentified['syntax'] };

/** A ledger may hold 100,000 of these, so what few of them need is made on demand. */
export class Write {
  marked: LinesMarked | undefined;
  hostVersion: string | undefined;
  /** The first check that the session ran afterwards and that gave a verdict. */
  check: CheckRun | undefined;
  /** The files that it gave a content known from before, each with the path that had it. */
  private repeated: Map<string, string> | undefined;
  private analysis: ShellAnalysis | undefined;

  constructor(
    readonly event: ToolCompleted,
    readonly started: SessionStarted | undefined,
    private readonly request: Request | undefined,
  ) {}

  repeats(path: string, source: string): void {
    this.repeated ??= new Map();
    this.repeated.set(path, source);
  }

  rangesOf(change: FileChange): LineRange[] {
    const { path, ranges = [] } = change;
    if (ranges.length === 0 || this.repeated?.has(path)) return [];
    // Release 1 gave a range to whatever was new to the file, so its command has to tell.
    const origin = this.marked ? undefined : this.originOf(path);
    return origin && (origin.fetched || origin.formatted || origin.from.length > 0) ? [] : ranges;
  }

  /** The prints of each range's lines. Release 1 kept none. */
  prints(): Map<LineRange, number[]> {
    const all = decodePrints(this.marked?.marks ?? '');
    const ranges = (this.event.changes ?? []).flatMap(({ ranges = [] }) => ranges.filter(({ marks }) => marks));
    return new Map(ranges.map((range) => [range, all.splice(0, range.end - range.start + 1)]));
  }

  /** The files from which it may have moved or copied text to `path`. */
  sourcesOf(path: string): string[] {
    const isNew = this.event.changes?.some((change) => change.path === path && !change.before);
    return [
      ...(this.originOf(path)?.from ?? []).map((source) => toPosix(relative(ROOT, source))),
      ...((isNew && this.marked?.files) || []),
      ...[this.repeated?.get(path) ?? []].flat(),
    ];
  }

  private originOf(path: string): TextOrigin | undefined {
    if (!this.request) return undefined;
    const { command = '', syntax, dir = '' } = this.request;
    this.analysis ??= analyseShell(command, syntax);
    return originOfText(this.analysis, resolve(ROOT, dir), resolve(ROOT, path));
  }
}

/** Goes by files' hashes to find an edit that was undone, and a file that was written again under another name. */
class Repeats {
  /** Contents that a path has had. */
  private readonly had = new Set<string>();
  /** By session and content. */
  private readonly removed = new Map<string, string>();
  private readonly created = new Map<string, { write: Write; path: string }>();

  note(write: Write): void {
    const { session, changes = [] } = write.event;
    for (const { path, before, after } of changes) {
      if (!before) continue;
      this.had.add(`${before} ${path}`);
      if (after) continue;
      const key = `${session} ${before}`;
      const copy = this.created.get(key);
      const isMoved = changes.some((other) => other.after === before);
      if (copy && copy.path !== path && !isMoved) copy.write.repeats(copy.path, path);
      this.created.delete(key);
      this.removed.set(key, path);
    }
    for (const { path, before, after } of changes) {
      if (!after) continue;
      const key = `${session} ${after}`;
      const source = this.had.has(`${after} ${path}`) ? path : this.removed.get(key);
      if (source) write.repeats(path, source);
      else if (!before) this.created.set(key, { write, path });
    }
  }
}

export function writesIn(
  events: Iterable<LedgerEvent>,
  isWanted: (event: LedgerEvent) => boolean = () => true,
): Write[] {
  const writes: Write[] = [];
  const repeats = new Repeats();
  const starts = new Map<string, SessionStarted>();
  const versions = new Map<string, string>();
  const commands = new Map<string, Request>();
  const identified = new Map<string, ShellIdentified>();
  const latest = new Map<string, Write>();
  const unchecked = new Map<string, Write[]>();
  for (const event of events) {
    const isKept = isWanted(event);
    if (event.type === 'session.started') starts.set(event.session, event);
    if (event.type === 'host.identified') versions.set(event.session, event.version);
    if (event.type === 'shell.identified') identified.set(event.session, event);
    if (event.type === 'tool.requested' && event.command) {
      const syntax = syntaxOf(event, identified.get(event.session));
      commands.set(`${event.session} ${event.callId}`, syntax ? { ...event, syntax } : event);
    }
    if (event.type === 'lines.marked') {
      const write = latest.get(event.session);
      if (write?.event.callId === event.callId) write.marked = event;
    }
    if (event.type !== 'tool.completed') continue;
    const { session, callId, changes, checks = [] } = event;
    const waiting = unchecked.get(session) ?? [];
    unchecked.set(session, waiting);
    if (changes) {
      const write = new Write(event, starts.get(session), commands.get(`${session} ${callId}`));
      write.hostVersion = versions.get(session);
      repeats.note(write);
      latest.set(session, write);
      waiting.push(write);
      if (isKept) writes.push(write);
    }
    commands.delete(`${session} ${callId}`);
    const check =
      checks.find(({ outcome }) => outcome === 'failed') ?? checks.find(({ outcome }) => outcome === 'passed');
    if (check) for (const write of waiting.splice(0)) write.check = check;
  }
  return writes;
}
