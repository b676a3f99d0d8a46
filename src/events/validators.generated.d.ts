import type { ValidateFunction } from 'ajv';

/** By event type. `npm run generate` has ajv compile them from `schemas/event.schema.json`. */
export const validators: ReadonlyMap<unknown, ValidateFunction>;
