import type { ValidateFunction } from 'ajv';

/** `npm run generate` has ajv compile it from `schemas/hook_registry.schema.json`. */
export const validateRegistry: ValidateFunction;
