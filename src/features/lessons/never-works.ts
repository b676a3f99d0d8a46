/** Ways to run a check that have never passed, while another way passes. */

import { isAlternative } from '../../analysis/checks/covering.js';
import { reachOf } from '../../analysis/checks/form.js';
import { byTime } from '../../events/order.js';
import { groupBy } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import type { CommandGuardrail } from './fixes.js';
import { acceptableId, evidenceOf, idOf, isWithin, RECURRED, SUPPORT_DAYS, typedAtRoot } from './guardrail.js';
import { harmlessPart, isHarmlessCheck, isOwnFolder } from './harmless.js';
import { countSessions, type History, mayShareBranch, type PastRun } from './history.js';
import { exactTrigger, isTriggered, type Trigger } from './trigger.js';

/** Whether one passed and the other failed with no edit between. Otherwise the edit may be what helped. */
function differOnSameFiles(passes: readonly PastRun[], failures: readonly PastRun[], { edits }: History): boolean {
  const runs = [...passes, ...failures].sort(byTime);
  return runs.some((run, at) => {
    const next = runs[at + 1];
    if (!next || next.outcome === run.outcome || !mayShareBranch(run, next)) return false;
    return !edits.some((edit) => byTime(edit, run) > 0 && byTime(edit, next) <= 0);
  });
}

function guardrailOf(failures: PastRun[], ways: readonly PastRun[][], history: History): CommandGuardrail[] {
  const bad = failures.at(-1);
  if (!bad || !isOwnFolder(bad.dir)) return [];
  const [best] = ways
    .flatMap((runs) => {
      const good = runs.findLast(({ outcome }) => outcome === 'passed');
      if (!good || !isAlternative(good, bad)) return [];
      const passes = runs.filter(({ outcome }) => outcome === 'passed');
      // A way that passed in several sessions stays the right one while the code is broken.
      const holds = runs.at(-1) === good || countSessions(passes) >= RECURRED;
      return holds && isWithin(SUPPORT_DAYS, good.at, history.latest) && differOnSameFiles(passes, failures, history)
        ? [{ good, isHarmless: isHarmlessCheck(good), sessions: countSessions(passes) }]
        : [];
    })
    .sort((a, b) => Number(b.isHarmless) - Number(a.isHarmless) || b.sessions - a.sessions);
  if (!best) return [];
  const { good, isHarmless } = best;
  const fails = failures.reduce((a, b) => (b.command.length < a.command.length ? b : a));
  const [from, to] = [typedAtRoot({ ...fails, command: harmlessPart(fails.command) }), typedAtRoot(good)];
  const subject = `never ${bad.form.launcher}${bad.work}`;
  return [
    {
      id: isHarmless ? idOf('command', subject) : acceptableId('command', JSON.stringify([subject, to])),
      kind: 'command',
      text: `${code(clip(from, 100))} keeps failing here and has never passed; use ${code(clip(to, 100))}.`,
      count: failures.length,
      evidence: evidenceOf([...failures, good]),
      ...(!isHarmless && { mayLoadCode: true }),
      trigger: exactTrigger(fails),
    },
  ];
}

export interface NeverWorking {
  guardrail: CommandGuardrail;
  runs: PastRun[];
  /** One of the `known` guardrails warns of it already. */
  isKnown: boolean;
}

export function neverWorking(history: History, known: readonly Trigger[]): NeverWorking[] {
  const verdicts = history.runs.filter(({ outcome }) => outcome !== 'unknown');
  const ways = [...groupBy(verdicts, ({ form, work }) => form.launcher + work).values()];
  const isWarnedOf = ({ command, dir = '' }: PastRun): boolean =>
    known.some((trigger) => isTriggered(trigger, { words: command.split(' '), dir }));
  return ways
    .filter((runs) => runs.every(({ outcome, form }) => outcome === 'failed' && reachOf(form) === 'whole'))
    .filter((runs) => countSessions(runs) >= RECURRED)
    .flatMap((runs) =>
      guardrailOf(runs, ways, history).map((guardrail) => ({ guardrail, runs, isKnown: runs.some(isWarnedOf) })),
    );
}
