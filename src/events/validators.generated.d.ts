import type { ValidateFunction } from 'ajv';

/** By event type. Written by `npm run generate`. */
export const validators: ReadonlyMap<unknown, ValidateFunction>;
