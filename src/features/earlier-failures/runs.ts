/** Which tests failed in each run of a check, and when each session edited. */
import { byTime } from '../../events/order.js';
import type { SessionEvent, ToolCompleted } from '../../events/types.js';
import { type CheckRun, changesFiles } from '../../events/values.js';
import { fnv } from '../../platform/fnv.js';
import { pushCapped } from '../../platform/lists.js';
import type { SessionProjection, Summary } from '../../store/index.js';

const MOST = { open: 16, branches: 8, runsBefore: 12, runsAfter: 30, sessions: 40, runs: 300 };

export interface TestRun extends Pick<CheckRun, 'kind' | 'command' | 'dir' | 'failed'> {
  /** Of the `tool.completed` event. */
  id: string;
  at: string;
  callId: string;
  agent?: string;
  branch?: string;
  passed: boolean;
  /** Hashes of the failing tests' names. */
  tests: number[];
  /** A pipe may have hidden some of them. */
  piped: boolean;
}

export interface Edits {
  first: string;
  last: string;
}

export interface SessionRuns {
  session: string;
  /** Those that it has been on, the present one last. */
  branches: (string | null)[];
  open: { callId: string; edits: boolean; piped: boolean }[];
  edits?: Edits;
  /** Runs with a verdict, before its first edit and after it. */
  before: TestRun[];
  after: TestRun[];
}

/** Playwright's names hold a line and column, which an edit above the test moves. */
export const hashOfTest = (name: string): number => fnv(name.replace(/:\d+:\d+(?= › )/, ''));

function complete(state: SessionRuns, { id, at, callId, agent, status, changes, checks = [] }: ToolCompleted): void {
  const index = state.open.findIndex((call) => call.callId === callId);
  const [call] = index < 0 ? [] : state.open.splice(index, 1);
  // In `sed -i … && npm test`, the edit comes first and stands even if the line fails.
  if (changes || (call?.edits && (status === 'ok' || checks.length > 0)))
    state.edits = { first: state.edits?.first ?? at, last: at };
  const [runs, most] = state.edits ? [state.after, MOST.runsAfter] : [state.before, MOST.runsBefore];
  for (const { kind, command, dir, outcome, failed, failing = [] } of checks) {
    if (outcome === 'unknown') continue;
    const where = { id, at, callId, agent, branch: state.branches.at(-1) ?? undefined };
    const found = { passed: outcome === 'passed', failed, tests: failing.map(hashOfTest), piped: call?.piped ?? true };
    pushCapped(runs, { kind, command, dir, ...where, ...found }, most);
  }
}

function evolve(state: SessionRuns, event: SessionEvent): SessionRuns {
  switch (event.type) {
    case 'branch.entered':
      pushCapped(state.branches, event.branch ?? null, MOST.branches);
      break;
    case 'tool.requested': {
      const { callId, kind, command = '' } = event;
      if (kind === 'check' || changesFiles(kind))
        pushCapped(state.open, { callId, edits: changesFiles(kind), piped: command.includes('|') }, MOST.open);
      break;
    }
    case 'tool.completed':
      if (state.open.length > 0 || event.changes || event.checks) complete(state, event);
      break;
    case 'check.itemised':
      (state.edits ? state.after : state.before)
        .findLast(
          ({ callId, command, dir }) => callId === event.callId && command === event.command && dir === event.dir,
        )
        ?.tests.push(...event.failing.map(hashOfTest));
      break;
  }
  return state;
}

export const RUNS: SessionProjection<SessionRuns> = {
  over: 'session',
  name: 'test-runs',
  initial: (session) => ({ session, branches: [], open: [], before: [], after: [] }),
  evolve,
};

export interface RecentRuns {
  runs: (TestRun & { session: string })[];
  edits: (Edits & { session: string })[];
}

export const RECENT_RUNS: Summary<RecentRuns> = {
  over: 'latest',
  name: 'test-runs',
  derive(ledger): RecentRuns {
    const sessions = ledger.latest(RUNS, MOST.sessions);
    const runs = sessions.flatMap(({ session, before, after }) =>
      [...before, ...after].map((run) => ({ session, ...run })),
    );
    return {
      runs: runs.sort(byTime).slice(-MOST.runs),
      edits: sessions.flatMap(({ session, edits }) => (edits ? [{ session, ...edits }] : [])),
    };
  },
};
