import type { Middleware as Member, Outcome } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { messageOf } from '../../platform/errors.js';
import type { Call, Middleware, Result } from './types.js';

/** Rejects async middleware: the verdict is given before a promise could deny the call. */
function atOnce<T>(answer: T): T {
  if (!(answer instanceof Promise)) return answer;
  answer.catch(() => {});
  throw new Error('it returned a promise, and middleware must be synchronous');
}

/** A program's middleware as a member of the pipeline. */
export function memberFor(custom: Middleware, call: Call, result?: Result): Member {
  /** The program hears of every failure of its own code, where a fault of `orch` is told once a session. */
  const guarded = (run: () => Outcome | undefined): Outcome | undefined => {
    try {
      return run();
    } catch (error) {
      return { notice: `orch: the middleware "${custom.name}" failed: ${messageOf(error)}` };
    }
  };
  return {
    name: custom.name,
    custom: true,
    stage: 'advise',
    pre: (step) =>
      guarded(() => {
        const { deny, context } = atOnce(custom.pre?.(call)) ?? {};
        return { context, ...(deny && refuse(step, { reason: 'custom', action: 'deny' }, deny)) };
      }),
    post: () => guarded(() => ({ context: result && atOnce(custom.post?.(call, result))?.context })),
  };
}
