import type { SessionEvent } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import type { Ledger, SessionProjection } from '../../store/index.js';

/** What became of suggestions. `automatic` ones were made under a stored Always and needed no answer. */
export interface Funnel {
  made: number;
  accepted: number;
  rejected: number;
  automatic: number;
  delegated: number;
  finished: number;
  ignored: number;
}

export type Acceptance = Partial<Record<Pattern, Funnel>>;

export function emptyFunnel(): Funnel {
  return { made: 0, accepted: 0, rejected: 0, automatic: 0, delegated: 0, finished: 0, ignored: 0 };
}

function funnelOf(acceptance: Acceptance, pattern: Pattern): Funnel {
  acceptance[pattern] ??= emptyFunnel();
  return acceptance[pattern];
}

/** Counts a suggestion's event in its pattern's funnel. The order of events does not matter. */
export function evolveAcceptance(acceptance: Acceptance, event: SessionEvent): void {
  if (!('pattern' in event)) return;
  const funnel = funnelOf(acceptance, event.pattern);
  if (event.type === 'suggestion.made') funnel.made++;
  if (event.type === 'suggestion.made' && event.action === 'delegate') funnel.automatic++;
  if (event.type === 'suggestion.answered') funnel[event.outcome]++;
  if (event.type === 'suggestion.ignored') funnel.ignored++;
  if (event.type === 'delegation.started') funnel.delegated++;
  if (event.type === 'delegation.finished' && event.outcome === 'finished') funnel.finished++;
}

export const ACCEPTANCE: SessionProjection<Acceptance> = {
  over: 'session',
  name: 'acceptance',
  keptForAll: true,
  initial: () => ({}),
  evolve(acceptance, event): Acceptance {
    evolveAcceptance(acceptance, event);
    return acceptance;
  },
};

export function sumFunnels(funnels: readonly (Funnel | undefined)[]): Funnel {
  const total = emptyFunnel();
  for (const funnel of funnels) {
    if (funnel) for (const key of Object.keys(total) as (keyof Funnel)[]) total[key] += funnel[key];
  }
  return total;
}

/** What became of every suggestion in the ledger. */
export function totalFunnel(ledger: Ledger): Funnel {
  return sumFunnels(ledger.every(ACCEPTANCE).flatMap((acceptance) => Object.values(acceptance)));
}

/** The share of answers that were Yes or Always; null before the first answer. */
export function acceptanceRate({ accepted, rejected }: Funnel): number | null {
  return accepted + rejected === 0 ? null : accepted / (accepted + rejected);
}
