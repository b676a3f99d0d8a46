import type { CallStep, Middleware, Outcome, Step } from '../../engine/middleware.js';
import { SENDER } from '../delegation/response-formatter.js';
import { isTriggered, stepsOf } from './steps.js';

function recall({
  facts: { shell },
  signal,
  state,
  advice,
}: Step & Pick<CallStep<'pre'>, 'facts'>): Outcome | undefined {
  const fixes = shell ? advice().fixes : [];
  if (!shell || fixes.length === 0) return undefined;
  const steps = stepsOf(shell.analysis.text.slice(0, 2000), shell.start.path === '.' ? '' : shell.start.path);
  const isNew = (id: string): boolean => !state.recalled.includes(`${signal.agent ?? ''} ${id}`);
  const fix = fixes.find(({ id, trigger }) => isNew(id) && steps.some((step) => isTriggered(trigger, step)));
  return (
    fix && {
      events: [{ type: 'lesson.recalled', agent: signal.agent, lesson: fix.id }],
      context: `${SENDER}, from earlier sessions: ${fix.text}`,
    }
  );
}

/** Tells an agent, once, the working variant of a command that is known to fail. It never holds the command. */
export const lessons: Middleware = {
  name: 'lessons',
  pre: (step) => (step.dialect.contextBeforeTool ? recall(step) : undefined),
  post: (step) => (step.dialect.contextBeforeTool ? undefined : recall(step)),
};
