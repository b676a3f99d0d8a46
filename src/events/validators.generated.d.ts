import type { ValidateFunction } from 'ajv';

export interface EventType {
  name: string;
  /** What this release writes as `v`, and the highest that it reads. */
  version: number;
  validate: ValidateFunction;
}

/** By name. Written by `npm run generate`. */
export const EVENT_TYPES: ReadonlyMap<unknown, EventType>;
