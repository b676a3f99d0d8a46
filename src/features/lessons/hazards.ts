/** Guardrails about files that break checks, lie outside a scope, or change under agents. */
import { posix } from 'node:path';
import { formOf, reachOf } from '../../analysis/checks/form.js';
import { byTime } from '../../events/order.js';
import { groupBy, unique } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import type { Refusal, Trail } from '../recording/trail.js';
import { runsByCheck } from './check-summary.js';
import { acceptableId, evidenceOf, type Guardrail, idOf, isWithin, RECURRED, typedAtRoot } from './guardrail.js';
import { isHarmlessCheck } from './harmless.js';

const SUPPORT_DAYS = 30;
/** A file stops being fragile after this many edits in a row that pass. */
const CLEARING_PASSES = 3;
const SUPPORT_SESSIONS = 20;

/** Test files are never blamed: a new test is often meant to fail. */
const isTestFile = (file: string): boolean =>
  /(^|\/)(tests?|spec|__tests__)\/|[._-](test|spec)\.\w+$|(^|\/)test_/.test(file);

/** A linter's findings say nothing of the file: any edit can have them. */
export function fragileFiles(trails: readonly Trail[], latest: string): Guardrail[] {
  const found = runsByCheck(trails).flatMap((runs) => {
    const trials = runs.flatMap((run) => (run.suspects ?? []).map((file) => ({ file, run })));
    return [...groupBy(trials, ({ file }) => file)].flatMap(([file, tried]) => {
      const breaks = tried
        .map(({ run }) => run)
        .filter(
          ({ kind, outcome, suspects }) => outcome === 'failed' && kind !== 'lint' && !suspects?.some(isTestFile),
        );
      const last = breaks.at(-1);
      const cleared = tried.slice(-CLEARING_PASSES).every(({ run }) => run.outcome === 'passed');
      const holds = last && breaks.length >= RECURRED && !cleared && isWithin(SUPPORT_DAYS, last.at, latest);
      return holds ? [{ file, breaks, last, trials: tried.length }] : [];
    });
  });
  // One guardrail per file: for the check that it breaks most, and the widest on a tie.
  const isNarrow = ({ command }: { command: string }): boolean => reachOf(formOf(command)) !== 'whole';
  found.sort((a, b) => a.breaks.length - b.breaks.length || Number(isNarrow(b.last)) - Number(isNarrow(a.last)));
  return [...new Map(found.map((one) => [one.file, one])).values()].map(({ file, breaks, last, trials }) => {
    const [command, isHarmless] = [typedAtRoot(last), isHarmlessCheck(last)];
    return {
      id: isHarmless ? idOf('fragile', file) : acceptableId('fragile', JSON.stringify([file, command])),
      kind: 'fragile',
      text: `After editing ${code(clip(file, 120))}, run ${code(clip(command, 120))}: ${breaks.length} of ${trials} edits broke it.`,
      count: breaks.length,
      evidence: evidenceOf(breaks),
      ...(!isHarmless && { mayLoadCode: true }),
    };
  });
}

function recentRefusals(trails: readonly Trail[], reason: Refusal['reason'], latest: string): Refusal[] {
  return trails
    .slice(0, SUPPORT_SESSIONS)
    .flatMap(({ refusals }) =>
      refusals.filter((one) => one.reason === reason && isWithin(SUPPORT_DAYS, one.at, latest)),
    )
    .sort(byTime);
}

export function scopeRefusals(trails: readonly Trail[], latest: string): Guardrail[] {
  const work = trails.flatMap((trail) => trail.work);
  // A later change to the file under the same intent shows that the scope has been widened.
  const standing = recentRefusals(trails, 'out-of-scope', latest).filter(
    (refusal) =>
      !work.some(
        (one) => one.intent === refusal.intent && one.files.includes(refusal.file) && byTime(one, refusal) > 0,
      ),
  );
  return [...groupBy(standing, ({ intent, file }) => `${intent} ${posix.dirname(file)}`)]
    .filter(([, refusals]) => refusals.length >= RECURRED)
    .map(([subject, refusals]) => {
      const files = unique(refusals.map(({ file }) => code(clip(file, 100)))).slice(-3);
      const text = `${code(refusals[0]?.intent ?? '')} does not own ${files.join(', ')}. Select the intent that does, or ask the user to widen the scope.`;
      return {
        id: idOf('scope', subject),
        kind: 'scope',
        text,
        count: refusals.length,
        evidence: evidenceOf(refusals),
      };
    });
}

export function collisions(trails: readonly Trail[], latest: string): Guardrail[] {
  return [...groupBy(recentRefusals(trails, 'stale', latest), ({ file }) => file)]
    .filter(([, refusals]) => refusals.length >= RECURRED)
    .map(([file, refusals]) => ({
      id: idOf('collision', file),
      kind: 'collision',
      text: `${code(clip(file, 120))} keeps changing under agents. Read it just before you edit it, and do not rewrite it whole.`,
      count: refusals.length,
      evidence: evidenceOf(refusals),
    }));
}
