/** The lessons that wait for a person, and the question that a host's dialog puts about one. */
import type { Engine } from '../../engine/engine.js';
import { isOn, isSwitchedOff, requireSettings } from '../../engine/settings/settings.js';
import { InputError } from '../../platform/errors.js';
import { countOf } from '../rules/backtest-lines.js';
import { ruleFrom } from '../rules/file/edit.js';
import { TEAM_RULES } from '../rules/load.js';
import { backtestIfQuick } from '../rules/proposal.js';
import { LESSONS, type Lessons } from './derive.js';
import { addToKnown, digestOf, readKnown } from './known.js';
import { inFull, MOST_CHARS, termsOf } from './terms.js';
import { type Lesson, statusOf, WRITTEN, type Written, writtenLessons } from './written.js';

export interface LessonQuestion {
  id: string;
  question: string;
}

/** The latest written first. `derived` may be out of date, so the decisions have the last word. */
export function waitingLessons(written: Written, derived: Lessons): Lesson[] {
  return [
    ...writtenLessons(written)
      .filter((lesson) => statusOf(lesson, written) === 'pending')
      .reverse(),
    ...derived.pending.filter(({ id, kind }) => kind !== 'written' && !written.rulings.has(id)),
  ];
}

/** One that came by git may be past the limits, and one key must not accept more than was shown. */
const fitsDialog = (lesson: Lesson): boolean => termsOf(lesson).every((line) => line.length <= MOST_CHARS);

function backtestLine({ store }: Engine, { rule }: Lesson): string[] {
  try {
    const outcome = rule && backtestIfQuick(store, ruleFrom(rule, TEAM_RULES));
    return outcome ? [`Backtest: ${countOf(outcome)}.`] : [];
  } catch (error) {
    if (error instanceof InputError) return [`The rule cannot be used: ${error.message}`];
    throw error;
  }
}

/** Each lesson is asked about once in a clone. */
export function nextQuestion(engine: Engine): LessonQuestion | undefined {
  const { project, store } = engine;
  if (isSwitchedOff(project) || !isOn(requireSettings(project), 'lessons')) return undefined;
  const [written, known] = [store.aggregate(WRITTEN), new Set(readKnown(project))];
  const markOf = ({ id }: Lesson): string => digestOf(`asked ${id}`);
  const lesson = waitingLessons(written, store.aggregate(LESSONS, 'quick')).find(
    (one) => !known.has(markOf(one)) && fitsDialog(one),
  );
  if (!lesson) return undefined;
  addToKnown(project, [markOf(lesson)]);
  const lead = lesson.rule ? `Keep this lesson, and add its rule to ${TEAM_RULES.name}?` : 'Keep this lesson?';
  return { id: lesson.id, question: [lead, ...inFull(lesson, written), ...backtestLine(engine, lesson)].join('\n') };
}
