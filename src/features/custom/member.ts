import type { CallStep, Middleware as Member, Outcome } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { messageOf } from '../../platform/errors.js';
import type { Call, Middleware, Result } from './types.js';

/** What a handler gives. Only `pre` may deny. */
export type Ruling = NonNullable<ReturnType<NonNullable<Middleware['pre']>>>;

export const NOT_SYNCHRONOUS = 'it returned a promise, and middleware must be synchronous';

/** Where custom middleware stands in the pipeline. */
export const CUSTOM = { custom: true, stage: 'advise' } as const;

export function outcomeBefore(step: CallStep<'pre'>, { deny, context }: Ruling): Outcome {
  return { context, ...(deny && refuse(step, { reason: 'custom', action: 'deny' }, deny)) };
}

/** Rejects async middleware: the verdict is given before a promise could deny the call. */
function atOnce<T>(answer: T): T {
  if (!(answer instanceof Promise)) return answer;
  answer.catch(() => {});
  throw new Error(NOT_SYNCHRONOUS);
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
    ...CUSTOM,
    pre: (step) => guarded(() => outcomeBefore(step, atOnce(custom.pre?.(call)) ?? {})),
    post: () => guarded(() => ({ context: result && atOnce(custom.post?.(call, result))?.context })),
  };
}
