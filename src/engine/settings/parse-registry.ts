import type { ErrorObject } from 'ajv';
import schema from '../../../schemas/hook_registry.schema.json';
import { InputError, messageOf } from '../../platform/errors.js';
import { parseJsonObject, refuseRepeatedKeys } from '../../platform/jsonc.js';
import { conform } from './conform.js';
import type { Registry } from './registry.js';
import { validateRegistry } from './validators.generated.js';

const LABEL = '.orchestration/hook_registry.json';

function explain({ instancePath, keyword, params, message, parentSchema }: ErrorObject): string {
  const field = instancePath.slice(1).replaceAll('/', '.');
  if (keyword === 'enum') return `"${field}" must be one of ${params.allowedValues.join(', ')}`;
  if (keyword !== 'additionalProperties') return `"${field}" ${message}`;
  const known = Object.keys(parentSchema?.properties ?? {}).filter((name) => name !== '$schema');
  return `"${field && `${field}.`}${params.additionalProperty}" is not a setting; known here: ${known.join(', ')}`;
}

export function parseRegistry(text: string): Registry {
  const value = conform(parseJsonObject(text, LABEL), schema);
  refuseRepeatedKeys(text, LABEL);
  const error = validateRegistry(value) ? undefined : validateRegistry.errors?.[0];
  if (error) throw new InputError(`${LABEL}: ${explain(error)}`);
  const registry = value as Registry;
  registry.privacy?.patterns?.forEach((source, index) => {
    try {
      if (source.includes('\b')) throw new Error('JSON reads \\b as a backspace; write \\\\b');
      if (source.includes('\ufffd')) throw new Error('a letter in it is unreadable; save the file as UTF-8');
      if (new RegExp(source).test('')) throw new Error('it matches empty text');
    } catch (cause) {
      throw new InputError(`${LABEL}: "privacy.patterns.${index}" cannot be used: ${messageOf(cause)}`);
    }
  });
  return registry;
}
