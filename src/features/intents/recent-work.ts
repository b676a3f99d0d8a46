import { unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import type { History } from '../delegation/history.js';

/** The files that recent sessions changed under an intent, the latest first. */
export function recentlyChangedUnder(histories: readonly History[], intent: string): string[] {
  const work = histories.flatMap((history) => history.work.filter((one) => one.intent === intent));
  return unique(work.sort((a, b) => compareText(b.at, a.at)).flatMap(({ files }) => files.toReversed()));
}
