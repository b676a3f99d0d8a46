/** What was changed, under which intent, and how it was checked: the part of a report that a reviewer wants. */

import { owns } from '../../analysis/scope/match.js';
import type { SessionEvent, ToolCompleted, ToolRequested } from '../../events/types.js';
import type { CheckRun, FileChange } from '../../events/values.js';
import { findIntent, type Intent, type Intents, type Status } from '../../features/intents/intent.js';
import { typedAtRoot } from '../../features/lessons/guardrail.js';
import { compareText } from '../../platform/text.js';

/** Distinct names in each table. Events about later ones are only counted. */
export const MOST_NAMES = 10_000;
const MOST_INTENTS_A_FILE = 8;
/** The most unfinished calls that are remembered. */
const MOST_RUNNING = 10_000;

export interface IntentRow {
  id: string;
  /** The name, status and scope are today's. An intent that is no longer declared has none. */
  name?: string;
  status?: Status;
  scope: string[];
  /** Whether any of the events names it. */
  used: boolean;
  edits: number;
  files: number;
  refusals: number;
}

export interface FileRow {
  path: string;
  /** Zero when only git knows of the change. */
  edits: number;
  intents: string[];
}

export interface Stray {
  path: string;
  intent?: string;
  /**
   * An agent `changed` it, a scan `found` it changed by someone, or an attempt was `stopped` or `queried`.
   * `unrecorded`: the range changes it, no agent is on record for that, and no intent in use covers it.
   */
  how: 'changed' | 'found' | 'unrecorded' | 'queried' | 'stopped';
}

export interface CheckRow extends Record<CheckRun['outcome'], number> {
  command: string;
  latest: CheckRun['outcome'];
  failing: string[];
  /** A file was changed after its latest run. */
  editedSince: boolean;
}

export interface Work {
  intents: IntentRow[];
  files: FileRow[];
  outOfScope: Stray[];
  checks: CheckRow[];
}

const GRAVEST_FIRST: readonly Stray['how'][] = ['changed', 'found', 'unrecorded', 'queried', 'stopped'];
const FAILING_FIRST: readonly CheckRun['outcome'][] = ['failed', 'passed', 'unknown'];

export class WorkCounter {
  /** Mentions dropped because a table was full. */
  overflow = 0;
  private edits = 0;
  private readonly live = new Set<string>();
  /** What running calls set out to change. An imported session has no other record of that. */
  private readonly targets = new Map<string, FileChange[]>();
  private readonly intents = new Map<string, IntentRow>();
  private readonly files = new Map<string, FileRow>();
  private readonly strays = new Map<string, Stray>();
  private readonly checks = new Map<string, Omit<CheckRow, 'editedSince'> & { edits: number }>();

  constructor(private readonly declared: Intents) {
    for (const { id } of declared.all) this.intent(id);
  }

  add(event: SessionEvent): void {
    const intent = 'intent' in event && event.intent ? this.intent(event.intent) : undefined;
    if (intent) intent.used = true;
    if (event.type === 'session.started' && !event.imported) this.live.add(event.session);
    if (event.type === 'tool.requested') this.request(event);
    if (event.type === 'tool.completed') this.complete(event, intent);
    if (event.type === 'scope.exceeded')
      for (const path of event.files) this.stray(path, intent?.id, event.source === 'call' ? 'changed' : 'found');
    if (event.type !== 'tool.refused') return;
    if (intent) intent.refusals++;
    if (event.reason === 'out-of-scope' || event.reason === 'no-intent')
      for (const path of event.files ?? [])
        this.stray(path, intent?.id, event.action === 'deny' ? 'stopped' : 'queried');
  }

  /** `inDiff` are the files that git says a range changes. */
  result(inDiff: readonly string[] = []): Work {
    const inUse = this.declared.all.filter(({ id }) => this.intents.get(id)?.used);
    for (const path of inDiff) {
      const file = this.file(path);
      if (file?.edits === 0 && inUse.length > 0 && !inUse.some((intent) => owns(intent, path)))
        this.stray(path, undefined, 'unrecorded');
    }
    const runs = (row: CheckRow): number => row.passed + row.failed + row.unknown;
    const checks = [...this.checks.values()].map(({ edits, ...row }) => ({ ...row, editedSince: this.edits > edits }));
    return {
      intents: [...this.intents.values()].sort((a, b) => Number(b.used) - Number(a.used) || b.edits - a.edits),
      files: [...this.files.values()].sort((a, b) => b.edits - a.edits || compareText(a.path, b.path)),
      outOfScope: [...this.strays.values()].sort(
        (a, b) => GRAVEST_FIRST.indexOf(a.how) - GRAVEST_FIRST.indexOf(b.how) || compareText(a.path, b.path),
      ),
      checks: checks.sort(
        (a, b) => FAILING_FIRST.indexOf(a.latest) - FAILING_FIRST.indexOf(b.latest) || runs(b) - runs(a),
      ),
    };
  }

  private request({ session, callId, kind, files = [] }: ToolRequested): void {
    if ((kind !== 'edit' && kind !== 'write') || this.live.has(session)) return;
    if (this.targets.size >= MOST_RUNNING) this.targets.clear();
    this.targets.set(
      `${session} ${callId}`,
      files.map((path) => ({ path })),
    );
  }

  private complete(event: ToolCompleted, intent: IntentRow | undefined): void {
    const call = `${event.session} ${event.callId}`;
    const { changes = (event.status === 'ok' && this.targets.get(call)) || [], checks = [] } = event;
    this.targets.delete(call);
    const declared = intent && findIntent(this.declared, intent.id);
    for (const { path, before, after } of changes) {
      this.edits++;
      if (intent) intent.edits++;
      // An ignored file has no hashes, and no scope governs it.
      if (this.isStray(path, intent?.id, (before ?? after) ? declared : undefined))
        this.stray(path, intent?.id, 'changed');
      const file = this.file(path);
      if (!file) continue;
      file.edits++;
      if (!intent || file.intents.includes(intent.id) || file.intents.length === MOST_INTENTS_A_FILE) continue;
      file.intents.push(intent.id);
      intent.files++;
    }
    for (const check of checks) {
      const command = typedAtRoot(check);
      const now = { latest: check.outcome, failing: check.failing?.slice(0, 3) ?? [], edits: this.edits };
      const row = this.row(this.checks, command, () => ({ command, passed: 0, failed: 0, unknown: 0, ...now }));
      if (row) Object.assign(row, now)[check.outcome]++;
    }
  }

  /** Whether a change is out of scope: the gate warned of it, or today's scope excludes it. */
  private isStray(path: string, id: string | undefined, declared: Intent | undefined): boolean {
    const noted = this.strays.get(path);
    return (noted?.how === 'queried' && noted.intent === id) || (declared !== undefined && !owns(declared, path));
  }

  private stray(path: string, intent: string | undefined, how: Stray['how']): void {
    const row = this.row(this.strays, path, () => ({ path, intent, how }));
    if (row && GRAVEST_FIRST.indexOf(how) < GRAVEST_FIRST.indexOf(row.how)) Object.assign(row, { intent, how });
  }

  private file(path: string): FileRow | undefined {
    return this.row(this.files, path, () => ({ path, edits: 0, intents: [] }));
  }

  private intent(named: string): IntentRow | undefined {
    const { id = named, name, status, scope = [] } = findIntent(this.declared, named) ?? {};
    return this.row(this.intents, id, () => ({
      id,
      name,
      status,
      scope,
      used: false,
      edits: 0,
      files: 0,
      refusals: 0,
    }));
  }

  private row<Row>(table: Map<string, Row>, key: string, fresh: () => Row): Row | undefined {
    if (table.has(key)) return table.get(key);
    if (table.size < MOST_NAMES) table.set(key, fresh());
    else this.overflow++;
    return table.get(key);
  }
}

export function strayWording({ how, intent }: Stray, quote: (text: string) => string = (text) => text): string {
  const where = intent ? `outside ${quote(intent)}` : 'with no intent selected';
  const wordings: Record<Stray['how'], string> = {
    changed: `changed ${where}`,
    found: `changed ${where}, by someone unknown`,
    unrecorded: 'outside every intent in use, with no agent edit on record',
    queried: `an edit ${where} drew a warning or a question`,
    stopped: `an edit ${where} was refused`,
  };
  return wordings[how];
}
