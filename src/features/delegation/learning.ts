import type { Estimate } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import type { Summary } from '../../store/index.js';
import type { Experience, Response, Sample } from './experience.js';
import type { Reach } from './following-work.js';
import { DELEGATION } from './projection.js';
import { tokensOf } from './tuned.js';

/** For each person, so that a teammate's cannot push one's own out. */
const RESPONSES_PER_PATTERN = 14;
const MAX_SAMPLES = 200;

/** What the policy has learned from a project's earlier sessions. Small, since a hook reads it. */
export interface Learned {
  responses: Response[];
  /** The quartiles of the project's own samples, in tokens. */
  followed: Record<Reach, Estimate & { samples: number }>;
}

/** The first and third quartile, rounded outwards, since few values understate a spread. */
export function middleHalf(values: readonly number[]): Estimate {
  const sorted = values.toSorted((a, b) => a - b);
  const outside = Math.floor((sorted.length - 1) / 4);
  return { low: sorted[outside] ?? 0, high: sorted.at(-1 - outside) ?? 0 };
}

/** Pools the sessions' responses and samples, up to `until` if given. */
export function learnFrom(sessions: readonly { experience: Experience }[], until?: string): Learned {
  const inOrder = <T extends Response | Sample>(items: T[]): T[] =>
    items.filter(({ at }) => until === undefined || at <= until).sort((a, b) => compareText(a.at, b.at));
  const responses = inOrder(sessions.flatMap(({ experience }) => experience.responses));
  const samples = inOrder(sessions.flatMap(({ experience }) => experience.samples));
  const followed = (reach: Reach): Learned['followed'][Reach] => {
    const latest = samples.filter((sample) => sample.reach === reach).slice(-MAX_SAMPLES);
    return { ...middleHalf(latest.map(({ chars }) => tokensOf(chars))), samples: latest.length };
  };
  return {
    responses: [...groupBy(responses, ({ pattern, person }) => `${pattern} ${person}`).values()].flatMap((group) =>
      group.slice(-RESPONSES_PER_PATTERN),
    ),
    followed: { lookups: followed('lookups'), work: followed('work') },
  };
}

export const LEARNED: Summary<Learned> = {
  over: 'latest',
  name: 'learned',
  derive: (ledger) => learnFrom(ledger.latest(DELEGATION)),
};
