import { isObject } from '../support/json.js';
import { lastFlaw, validators } from './validators.generated.js';

function explain({ path, message }: typeof lastFlaw): string {
  const isAboutField = path !== '' && !message.startsWith('has the unknown field');
  return isAboutField ? `"${path.slice(1).replaceAll('/', '.')}" ${message}` : message;
}

/** Why `value` does not match `schemas/event.schema.json`, or undefined when it does. */
export function flawOf(value: unknown): string | undefined {
  if (!isObject(value)) return 'is not an object';
  const validate = validators.get(value.type);
  if (!validate) return 'has an unknown type';
  return validate(value) ? undefined : explain(lastFlaw);
}
