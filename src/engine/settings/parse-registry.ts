import type { ErrorObject } from 'ajv';
import schema from '../../../schemas/hook_registry.schema.json';
import { InputError, messageOf } from '../../platform/errors.js';
import { parseJsonObject, refuseRepeatedKeys } from '../../platform/jsonc.js';
import { ORCHESTRATION } from '../../platform/project.js';
import { firstSlowToCompile } from '../../platform/regex-trial.js';
import { clip } from '../../platform/text.js';
import { conform } from './conform.js';
import type { Registry } from './registry.js';
import { validateRegistry } from './validators.generated.js';

export const MAX_REGISTRY_BYTES = 64 * 1024;
const MAX_PLAIN_CHOICES = 8;
const MAX_PLAIN_CHARS = 500;

function explain({ instancePath, keyword, params, message, parentSchema }: ErrorObject): string {
  const field = instancePath.slice(1).replaceAll('/', '.');
  if (keyword === 'enum') return `"${field}" must be one of ${params.allowedValues.join(', ')}`;
  if (keyword !== 'additionalProperties') return `"${field}" ${message}`;
  const known = Object.keys(parentSchema?.properties ?? {}).filter((name) => name !== '$schema');
  return `"${field && `${field}.`}${params.additionalProperty}" is not a setting; known here: ${known.join(', ')}`;
}

/** With a few choices and no counted group, a pattern has too few ways through it to be slow on empty text. */
function isIntricate(source: string): boolean {
  return (
    (source.match(/[|*+{]|(?<!\()\?/g)?.length ?? 0) > MAX_PLAIN_CHOICES ||
    /\)\{|\\\(\?/.test(source) ||
    source.length > MAX_PLAIN_CHARS
  );
}

function checkPatterns(sources: readonly string[], label: string): void {
  const refuse = (source: string, cause: string): never => {
    throw new InputError(`${label}: "privacy.patterns.${sources.indexOf(source)}" cannot be used: ${cause}`);
  };
  const patterns = sources.map((source) => {
    if (source.includes('\b')) refuse(source, 'JSON reads \\b as a backspace; write \\\\b');
    if (source.includes('\ufffd')) refuse(source, 'a letter in it is unreadable; save the file as UTF-8');
    try {
      return { source, pattern: new RegExp(source) };
    } catch (cause) {
      return refuse(source, messageOf(cause));
    }
  });
  const slow = firstSlowToCompile(sources.filter(isIntricate));
  if (slow !== undefined)
    refuse(slow, `${clip(slow, 120)} is too slow even on empty text; give it fewer optional parts`);
  for (const { source, pattern } of patterns) if (pattern.test('')) refuse(source, 'it matches empty text');
}

export function parseRegistry(text: string, name: string = 'hook_registry.json'): Registry {
  const label = `${ORCHESTRATION}/${name}`;
  const value = conform(parseJsonObject(text, label), schema);
  refuseRepeatedKeys(text, label);
  const error = validateRegistry(value) ? undefined : validateRegistry.errors?.[0];
  if (error) throw new InputError(`${label}: ${explain(error)}`);
  const registry = value as Registry;
  checkPatterns(registry.privacy?.patterns ?? [], label);
  return registry;
}
