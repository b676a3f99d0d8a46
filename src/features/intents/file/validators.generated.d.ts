import type { ValidateFunction } from 'ajv';

/** `npm run generate` has ajv compile it from `schemas/active_intents.schema.json`. */
export const validateIntents: ValidateFunction;
