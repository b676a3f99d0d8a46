import { stringsOf } from '../../../platform/json.js';

/** Thrown to stop a call. The model gets its message as the result. */
export class Denial extends Error {
  constructor(reason: string, context: string) {
    super(stringsOf(reason, context).join('\n\n'));
  }
}

/** Anything that a hook throws stops the call, so only a denial gets out. */
export function guarded<Args extends unknown[]>(hook: (...args: Args) => unknown): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await hook(...args);
    } catch (error) {
      if (error instanceof Denial) throw error;
    }
  };
}
