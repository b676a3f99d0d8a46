import { groupBy, medianOf } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import type { Summary } from '../../store/index.js';
import type { Experience, Response, Sample } from './experience.js';
import type { Reach } from './following-work.js';
import { DELEGATION } from './projection.js';

/** For each person, so that a teammate's cannot push one's own out. */
const RESPONSES_PER_PATTERN = 14;
const MAX_SAMPLES = 200;

/** What the policy has learned from a project's earlier sessions. Small, since a hook reads it. */
export interface Learned {
  responses: Response[];
  /** How far off the score has been in this project. */
  surprise: Record<Reach, { median: number; samples: number }>;
}

/** Pools the sessions' responses and samples, up to `until` if given. */
export function learnFrom(sessions: readonly { experience: Experience }[], until?: string): Learned {
  const inOrder = <T extends Response | Sample>(items: T[]): T[] =>
    items.filter(({ at }) => until === undefined || at <= until).sort((a, b) => compareText(a.at, b.at));
  const responses = inOrder(sessions.flatMap(({ experience }) => experience.responses));
  const samples = inOrder(sessions.flatMap(({ experience }) => experience.samples));
  const surprise = (reach: Reach): Learned['surprise'][Reach] => {
    const latest = samples.filter((sample) => sample.reach === reach).slice(-MAX_SAMPLES);
    return { median: medianOf(latest.map((sample) => sample.surprise)), samples: latest.length };
  };
  return {
    responses: [...groupBy(responses, ({ pattern, person }) => `${pattern} ${person}`).values()].flatMap((group) =>
      group.slice(-RESPONSES_PER_PATTERN),
    ),
    surprise: { lookups: surprise('lookups'), work: surprise('work') },
  };
}

export const LEARNED: Summary<Learned> = {
  over: 'latest',
  name: 'learned',
  derive: (ledger) => learnFrom(ledger.latest(DELEGATION)),
};
