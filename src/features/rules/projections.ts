import { changesFiles } from '../../events/values.js';
import { sumOf } from '../../platform/lists.js';
import type { Ledger, SessionProjection } from '../../store/index.js';

const MOST_RULES_COUNTED = 100;
const MOST_PENDING = 16;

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
  /** Calls that will change files, until one has. */
  pending: string[];
  changed: boolean;
  objected: boolean;
}

const newTurn = (): Turn => ({ pending: [], changed: false, objected: false });

export const TURN: SessionProjection<Turn> = {
  over: 'session',
  name: 'turn',
  initial: newTurn,
  evolve(turn, event): Turn {
    if (event.type === 'turn.started' && !event.agent) return newTurn();
    if (event.type === 'rule.fired' && !event.callId) turn.objected = true;
    if (turn.changed) return turn;
    if (event.type === 'tool.requested' && changesFiles(event.kind)) {
      turn.pending = [...turn.pending.slice(1 - MOST_PENDING), event.callId];
    } else if (event.type === 'tool.completed') {
      turn.changed = !!event.changes?.length || (event.status === 'ok' && turn.pending.includes(event.callId));
    }
    return turn;
  },
};
