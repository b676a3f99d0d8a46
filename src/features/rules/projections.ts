import { changesFiles } from '../../events/values.js';
import { pushCapped, sumOf, unique } from '../../platform/lists.js';
import type { Ledger, SessionProjection } from '../../store/index.js';

const MOST_RULES_COUNTED = 100;
const MOST_PENDING = 16;
const MOST_WRITTEN = 40;

/** How often each rule has fired, as pairs of its id and a count. */
export const HITS: SessionProjection<[string, number][]> = {
  over: 'session',
  name: 'rule hits',
  keptForAll: true,
  initial: () => [],
  evolve(hits, event): [string, number][] {
    if (event.type !== 'rule.fired') return hits;
    const counted = hits.find(([id]) => id === event.rule);
    if (counted) counted[1]++;
    else if (hits.length < MOST_RULES_COUNTED) hits.push([event.rule, 1]);
    return hits;
  },
};

export function hitsOf(ledger: Ledger, rule: string): number {
  return sumOf(ledger.every(HITS).flat(), ([id, count]) => (id === rule ? count : 0));
}

/** What a `stop` rule needs to know of the turn, subagents' work included. */
export interface Turn {
  startedAt: string;
  /** Running calls that may change files, with those that they name. */
  pending: { callId: string; files: string[]; isCommand: boolean }[];
  /** The latest files that calls have written. */
  written: string[];
  /** A command ran that may have changed files which no hook saw. */
  ranCommand: boolean;
  objected: boolean;
}

const newTurn = (): Turn => ({ startedAt: '', pending: [], written: [], ranCommand: false, objected: false });

export const TURN: SessionProjection<Turn> = {
  over: 'session',
  name: 'turn',
  initial: newTurn,
  evolve(turn, event): Turn {
    if (event.type === 'turn.started' && !event.agent) return { ...newTurn(), startedAt: event.at };
    turn.startedAt ||= event.at;
    if (event.type === 'rule.fired' && !event.callId) turn.objected = true;
    if (event.type === 'tool.requested' && event.kind !== 'lookup') {
      const files = changesFiles(event.kind) ? (event.files ?? []) : [];
      const isCommand = event.command !== undefined;
      if (isCommand || files.length > 0)
        pushCapped(turn.pending, { callId: event.callId, files, isCommand }, MOST_PENDING);
    } else if (event.type === 'tool.completed') {
      const call = turn.pending.find(({ callId }) => callId === event.callId);
      const written = event.changes?.map(({ path }) => path) ?? (event.status === 'ok' ? call?.files : undefined);
      if (written?.length) turn.written = unique([...turn.written, ...written]).slice(-MOST_WRITTEN);
      if (call) turn.pending = turn.pending.filter((one) => one !== call);
      turn.ranCommand ||= !!call?.isCommand && event.status !== 'rejected';
    }
    return turn;
  },
};
