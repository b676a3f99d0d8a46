import type { ErrorObject } from 'ajv';
import { isObject } from '../platform/json.js';
import { EVENT_TYPES } from './validators.generated.js';

function explain({ instancePath, params, message }: ErrorObject): string {
  if (params.additionalProperty) return `has the unknown field "${params.additionalProperty}"`;
  return instancePath ? `"${instancePath.slice(1).replaceAll('/', '.')}" ${message}` : String(message);
}

/** Why `value` does not match `schemas/event.schema.json`, or undefined when it does. */
export function flawOf(value: unknown): string | undefined {
  if (!isObject(value)) return 'is not an object';
  const validate = EVENT_TYPES.get(value.type)?.validate;
  if (!validate) return 'has an unknown type';
  return validate(value) ? undefined : validate.errors?.map(explain)[0];
}
