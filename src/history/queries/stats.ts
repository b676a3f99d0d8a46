import { isDecision, type LedgerEvent, type SessionEvent, type ToolCompleted } from '../../events/types.js';
import { type CallKind, PATTERNS, type Pattern } from '../../events/values.js';
import {
  type Acceptance,
  acceptanceRate,
  emptyFunnel,
  evolveAcceptance,
  type Funnel,
  sumFunnels,
} from '../../features/delegation/acceptance.js';
import { typedAtRoot } from '../../features/lessons/guardrail.js';
import { compareText } from '../../platform/text.js';

/** Distinct tools, checks and files that are counted by name. Later ones go under `OTHER`. */
const MOST_NAMES = 20_000;
const OTHER = '(other)';
/** The most unfinished calls that are remembered. */
const MOST_RUNNING = 10_000;

type Rated = Funnel & { acceptanceRate: number | null };

/** Every figure is counted from events, apart from those under `estimates`. Sizes are in characters. */
export interface Stats {
  events: number;
  sessions: number;
  calls: number;
  from: string | null;
  to: string | null;
  tools: { tool: string; calls: number; failed: number }[];
  /** The main agents' context, by kind of call. */
  context: { kind: CallKind; calls: number; inputChars: number; resultChars: number }[];
  /** The files that main agents read most of. */
  files: { file: string; reads: number; resultChars: number }[];
  suggestions: Rated & { byPattern: Record<Pattern, Rated> };
  /** What subagents took in, against what their reports brought back. `unobserved` reports have no call on record. */
  subagents: {
    count: number;
    calls: number;
    readChars: number;
    returnedChars: number;
    reports: number;
    unobserved: number;
  };
  refusals: { reason: string; count: number }[];
  /** How often each rule fired. */
  rules: { id: string; hits: number }[];
  checks: { command: string; passed: number; failed: number; unknown: number; passRate: number | null }[];
  /** The sum of the ranges given for suggestions that were delegated. */
  estimates: { keptFreeTokens: { low: number; high: number } };
}

/** Rows by name, in bounded memory. */
class Table<Row> {
  private readonly rows = new Map<string, Row>();

  constructor(private readonly fresh: (name: string) => Row) {}

  at(name: string): Row {
    const key = this.rows.size < MOST_NAMES || this.rows.has(name) ? name : OTHER;
    const row = this.rows.get(key) ?? this.fresh(key);
    this.rows.set(key, row);
    return row;
  }

  largestFirst(size: (row: Row) => number): Row[] {
    return [...this.rows].sort(([a, x], [b, y]) => size(y) - size(x) || compareText(a, b)).map(([, row]) => row);
  }
}

const rated = (funnel: Funnel): Rated => ({ ...funnel, acceptanceRate: acceptanceRate(funnel) });

export class StatsCounter {
  private readonly totals = { events: 0, calls: 0, from: null as string | null, to: null as string | null };
  private readonly sessions = new Set<string>();
  private readonly running = new Map<string, { kind: CallKind; file: string | undefined }>();
  private readonly offered = new Map<string, { low: number; high: number }>();
  private readonly acceptance: Acceptance = {};
  private readonly keptFree = { low: 0, high: 0 };
  private readonly subagents = { count: 0, calls: 0, readChars: 0, returnedChars: 0, reports: 0, unobserved: 0 };
  /** Subagents that have made a call and not yet reported. */
  private readonly working = new Set<string>();
  private readonly tools = new Table((tool) => ({ tool, calls: 0, failed: 0 }));
  private readonly context = new Table((kind) => ({ kind: kind as CallKind, calls: 0, inputChars: 0, resultChars: 0 }));
  private readonly files = new Table((file) => ({ file, reads: 0, resultChars: 0 }));
  private readonly refusals = new Table((reason) => ({ reason, count: 0 }));
  private readonly rules = new Table((id) => ({ id, hits: 0 }));
  private readonly checks = new Table((command) => ({ command, passed: 0, failed: 0, unknown: 0 }));

  add(event: LedgerEvent): void {
    const { totals } = this;
    totals.events++;
    if (totals.from === null || event.at < totals.from) totals.from = event.at;
    if (totals.to === null || event.at > totals.to) totals.to = event.at;
    if (isDecision(event)) return;
    this.sessions.add(event.session);
    evolveAcceptance(this.acceptance, event);
    this.count(event);
  }

  result(): Stats {
    const byPattern = PATTERNS.map((pattern) => [pattern, rated(this.acceptance[pattern] ?? emptyFunnel())]);
    const checks = this.checks.largestFirst(({ passed, failed, unknown }) => passed + failed + unknown);
    return {
      ...this.totals,
      sessions: this.sessions.size,
      tools: this.tools.largestFirst(({ calls }) => calls),
      context: this.context.largestFirst(({ inputChars, resultChars }) => inputChars + resultChars),
      files: this.files.largestFirst(({ resultChars }) => resultChars).slice(0, 20),
      suggestions: { ...rated(sumFunnels(Object.values(this.acceptance))), byPattern: Object.fromEntries(byPattern) },
      subagents: this.subagents,
      refusals: this.refusals.largestFirst(({ count }) => count),
      rules: this.rules.largestFirst(({ hits }) => hits),
      checks: checks.map((row) => ({
        ...row,
        passRate: row.passed + row.failed > 0 ? row.passed / (row.passed + row.failed) : null,
      })),
      estimates: { keptFreeTokens: this.keptFree },
    };
  }

  private count(event: SessionEvent): void {
    switch (event.type) {
      case 'tool.requested': {
        const { kind, files } = event;
        this.totals.calls++;
        this.tools.at(event.tool).calls++;
        if (event.agent) {
          this.subagents.calls++;
          this.working.add(`${event.session} ${event.agent}`);
        } else {
          const row = this.context.at(kind);
          row.calls++;
          row.inputChars += event.inputChars;
          if (this.running.size >= MOST_RUNNING) this.running.clear();
          this.running.set(event.session + event.callId, {
            kind,
            file: files?.length === 1 && !event.query ? files[0] : undefined,
          });
        }
        break;
      }
      case 'tool.completed':
        this.complete(event);
        break;
      case 'tool.refused':
        this.refusals.at(event.reason).count++;
        break;
      case 'rule.fired':
        this.rules.at(event.rule).hits++;
        break;
      case 'subagent.started':
        this.subagents.count++;
        break;
      case 'subagent.finished':
        this.subagents.reports++;
        this.subagents.returnedChars += event.resultChars;
        if (!this.working.delete(`${event.session} ${event.agent}`)) this.subagents.unobserved++;
        break;
      case 'suggestion.made':
        this.offered.set(event.id, event.estimate);
        break;
      case 'delegation.started':
        for (const end of ['low', 'high'] as const)
          this.keptFree[end] += this.offered.get(event.suggestion)?.[end] ?? 0;
        break;
    }
  }

  private complete({ session, callId, agent, tool, status, resultChars, checks }: ToolCompleted): void {
    const call = this.running.get(session + callId);
    this.running.delete(session + callId);
    if (status === 'failed' || status === 'rejected') this.tools.at(tool).failed++;
    if (agent) this.subagents.readChars += resultChars;
    else this.context.at(call?.kind ?? 'other').resultChars += resultChars;
    if (call?.file && call.kind === 'lookup') {
      const row = this.files.at(call.file);
      row.reads++;
      row.resultChars += resultChars;
    }
    for (const check of checks ?? []) this.checks.at(typedAtRoot(check))[check.outcome]++;
  }
}

export function statsOf(events: Iterable<LedgerEvent>): Stats {
  const counter = new StatsCounter();
  for (const event of events) counter.add(event);
  return counter.result();
}
