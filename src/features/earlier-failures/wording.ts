import { SENDER } from '../../engine/signal.js';
import { code } from '../../platform/markdown.js';
import { clip, grouped, listed } from '../../platform/text.js';
import { type Comparison, isAmong } from './compare.js';
import type { SessionRuns, TestRun } from './runs.js';

const MOST_NAMED = 8;

function names(tests: readonly string[]): string {
  const quoted = tests.map((test) => code(clip(test, 120)));
  return listed(quoted, MOST_NAMED);
}

/** When the earlier run was, unless it was this session's own. */
function when({ then, editedBetween }: Comparison, own: SessionRuns): string {
  if (isAmong(own.before, then)) return '';
  const where = then.branch && then.branch !== own.branches.at(-1) ? `, on branch ${code(then.branch)}` : '';
  return ` (on ${then.at.slice(0, 10)}${where}${editedBetween ? '; files were edited after that run' : ''})`;
}

function theRest(now: TestRun, { then, old, fresh, unknown }: Comparison): string[] {
  const lines = [
    ...(fresh.length > 0 ? [`New: ${names(fresh)}.`] : []),
    ...(unknown.length > 0 ? [`Not on record as failing then: ${names(unknown)}.`] : []),
  ];
  if (now.failed === undefined) return lines;
  // A file that had errors may have gained more.
  if (now.kind !== 'test')
    return then.failed ? [...lines, `Errors then: ${grouped(then.failed)}; now: ${grouped(now.failed)}.`] : lines;
  const unnamed = now.failed - old.length - fresh.length - unknown.length;
  if (unnamed > 0) return [...lines, `The output does not name the other ${grouped(unnamed)}.`];
  return lines.length > 0 ? lines : ['No failure is new.'];
}

export function wordComparison(now: TestRun, found: Comparison, own: SessionRuns): string {
  const what = now.kind === 'test' ? 'already failed' : 'already had errors';
  const lead = `${SENDER}: ${names(found.old)} ${what} before this session's first edit${when(found, own)}.`;
  return [lead, ...theRest(now, found)].join(' ');
}
