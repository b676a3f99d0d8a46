/** How a project is checked: the few commands that pass there, session after session. */

import { covers, hasWider, isMainScript } from '../../analysis/checks/covering.js';
import { reachOf } from '../../analysis/checks/form.js';
import { stepsOf } from '../../analysis/checks/steps.js';
import { groupBy } from '../../platform/lists.js';
import { isWithin, RECURRED, SUPPORT_DAYS } from './guardrail.js';
import { harmlessPart, isOwnFolder } from './harmless.js';
import { countSessions, type History, type PastRun } from './history.js';
import { isTriggered, type Trigger } from './trigger.js';

const MOST_OF_A_KIND = 3;
/** Until more sessions than this have passed a check, one pass counts. */
const YOUNG_SESSIONS = 3;
const MOST_CHARS = 100;
/** `test:ci` does what `test` does, and more. */
const DOES_MORE = /[:_-](ci|all)$/;

export interface Usual {
  run: PastRun;
  /** With what it needs in front, such as a variable. */
  typed: string;
}

interface Candidate extends Usual {
  sessions: number;
  passes: number;
}

/** A check's name leaves out what came before it on its line, though it may not pass without that. */
function typedOf({ command, line }: PastRun): string {
  if (line.startsWith(command)) return command;
  const program = command.split(' ')[0] ?? '';
  const words = stepsOf(line).findLast((step) => step.words.includes(program))?.words ?? [];
  const before = words.slice(0, Math.max(0, words.indexOf(program))).join(' ');
  return `${before.replace(/\bg?time(out \S+)?( |$)/, '')} ${command}`.trim();
}

/** The spelling that passed in the most sessions, and then the shortest, of those that an agent may be told to run. */
function candidateOf(passes: readonly PastRun[], known: readonly Trigger[]): Candidate[] {
  const [best] = [...groupBy(passes, typedOf)]
    .flatMap(([typed, runs]) =>
      runs
        .slice(-1)
        .map((last) => ({ run: runs.find(({ dir }) => !dir) ?? last, typed, sessions: countSessions(runs) })),
    )
    .filter(({ typed, run }) => typed.length <= MOST_CHARS && harmlessPart(typed) === typed && isOwnFolder(run.dir))
    .filter(({ typed, run }) => !known.some((one) => isTriggered(one, { words: typed.split(' '), dir: run.dir ?? '' })))
    .sort((a, b) => b.sessions - a.sessions || a.typed.length - b.typed.length);
  return best ? [{ ...best, sessions: countSessions(passes), passes: passes.length }] : [];
}

/** The most used first. `known` are the commands that guardrails warn of. */
export function usualChecks({ runs }: History, known: readonly Trigger[]): Usual[] {
  const latest = runs.at(-1)?.at ?? '';
  const passes = runs.filter(
    ({ outcome, form, at }) =>
      outcome === 'passed' && reachOf(form) !== 'pinpoint' && isWithin(SUPPORT_DAYS, at, latest),
  );
  const isYoung = countSessions(passes) <= YOUNG_SESSIONS;
  const wholePasses = passes.filter(({ form }) => reachOf(form) === 'whole');
  const candidates = [...groupBy(passes, ({ work }) => work).values()]
    .flatMap((same) => candidateOf(same, known))
    .filter(({ run }) => reachOf(run.form) === 'whole' || !hasWider(run, wholePasses))
    .sort((a, b) => b.sessions - a.sessions || b.passes - a.passes || a.typed.length - b.typed.length);
  const habits = candidates.filter(({ sessions }) => sessions >= RECURRED);
  const isFirstOfItsKind = ({ run, passes }: Candidate): boolean =>
    !habits.some((habit) => habit.run.kind === run.kind && habit.run.dir === run.dir) &&
    (reachOf(run.form) === 'whole'
      ? isYoung || passes >= RECURRED || isMainScript(run)
      : isYoung && !hasWider(run, runs));
  const eligible = candidates.filter((one) => one.sessions >= RECURRED || isFirstOfItsKind(one));
  const repeats = ({ run }: Candidate, at: number): boolean =>
    eligible.some(({ run: other }, rank) => {
      if (other === run || other.kind !== run.kind || other.dir !== run.dir) return false;
      if (run.form.script && DOES_MORE.test(run.form.job) !== DOES_MORE.test(other.form.job)) return false;
      return covers(other, run) && (rank < at || !covers(run, other));
    });
  const distinct = eligible.filter((one, at) => !repeats(one, at));
  return [...groupBy(distinct, ({ run }) => `${run.kind} ${run.dir}`).values()].flatMap((same) =>
    same.slice(0, MOST_OF_A_KIND),
  );
}
