import { stepsOf } from '../../analysis/checks/steps.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { SENDER } from '../../engine/signal.js';
import { pushCapped } from '../../platform/lists.js';
import type { SessionProjection } from '../../store/index.js';
import { LESSONS } from './derive.js';
import { isTriggered } from './trigger.js';
import { isWrittenId } from './written.js';

const REMEMBERED_HINTS = 40;

const keyOf = (agent: string | undefined, lesson: string): string => `${agent ?? ''} ${lesson}`;

/** Which agent has been told which command's variant. */
export const RECALLED: SessionProjection<string[]> = {
  over: 'session',
  name: 'recalled',
  initial: () => [],
  evolve(recalled, event): string[] {
    if (event.type === 'lesson.recalled' && !isWrittenId(event.lesson))
      pushCapped(recalled, keyOf(event.agent, event.lesson), REMEMBERED_HINTS);
    return recalled;
  },
};

function recall({
  facts: { shell },
  signal: { agent },
  stateOf,
  summary,
}: CallStep<'pre'> | CallStep<'post'>): Outcome | undefined {
  if (!shell) return undefined;
  const steps = stepsOf(shell.analysis.text.slice(0, 2000), shell.start.path === '.' ? '' : shell.start.path);
  const fix = summary(LESSONS).guardrails.find(
    ({ id, trigger }) =>
      trigger && steps.some((step) => isTriggered(trigger, step)) && !stateOf(RECALLED).includes(keyOf(agent, id)),
  );
  return (
    fix && {
      events: [{ type: 'lesson.recalled', agent, lesson: fix.id }],
      context: `${SENDER}, from earlier sessions: ${fix.text}`,
    }
  );
}

/** Tells an agent, once, the working variant of a command that is known to fail. It never holds the command. */
export const recallLessons: Middleware = {
  name: 'lessons',
  stage: 'advise',
  pre: (step) => (step.dialect.contextBeforeTool ? recall(step) : undefined),
  post: (step) => (step.dialect.contextBeforeTool ? undefined : recall(step)),
};
