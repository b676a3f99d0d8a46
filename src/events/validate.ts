import type { ErrorObject } from 'ajv';
import { isObject } from '../support/json.js';
import { validators } from './validators.generated.js';

function explain(error: ErrorObject | undefined): string {
  const field = error?.instancePath.slice(1).replaceAll('/', '.');
  if (error?.keyword === 'additionalProperties') return `has the unknown field "${error.params.additionalProperty}"`;
  return `${field ? `"${field}" ` : ''}${error?.message}`;
}

/** Why `value` does not match `schemas/event.schema.json`, or undefined when it does. */
export function flawOf(value: unknown): string | undefined {
  if (!isObject(value)) return 'is not an object';
  const validate = validators.get(value.type);
  if (!validate) return 'has an unknown type';
  return validate(value) ? undefined : explain(validate.errors?.[0]);
}
