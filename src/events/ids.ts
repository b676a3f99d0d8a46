import { monotonicFactory } from 'ulid';

/** Ids must differ, not be unguessable, and V8 seeds `Math.random` from the system for each process. */
export const newId: (timeMs: number) => string = monotonicFactory(Math.random);
