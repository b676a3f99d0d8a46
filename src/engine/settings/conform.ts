import { arrayOf, isObject, type JsonObject, numberOf, objectOf } from '../../platform/json.js';
import { looseKey } from '../../platform/text.js';

const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word): [string, boolean] => [word, true]),
  ...['false', 'no', 'off', '0'].map((word): [string, boolean] => [word, false]),
]);

function spelledLike(word: string, choices: readonly unknown[]): string {
  return choices.map(String).find((choice) => looseKey(choice) === looseKey(word)) ?? word;
}

/**
 * Respells what people type into what a schema asks for: keys and choices in any letter case, quoted numbers and
 * booleans, null for absent. What it cannot place it leaves for the validator to name.
 */
export function conform(value: unknown, node: JsonObject, root: JsonObject = node): unknown {
  const name = typeof node.$ref === 'string' ? node.$ref.split('/').at(-1) : undefined;
  const schema = name ? objectOf(objectOf(root.definitions)[name]) : node;
  if (schema.type === 'boolean') return BOOLEANS.get(looseKey(String(isObject(value) ? '' : value))) ?? value;
  if (schema.type === 'number' || schema.type === 'integer') return numberOf(value) ?? value;
  if (schema.enum && typeof value === 'string') return spelledLike(value, arrayOf(schema.enum));
  if (schema.type === 'array') {
    return (Array.isArray(value) ? value : [value]).map((item) => conform(item, objectOf(schema.items), root));
  }
  if (schema.type !== 'object' || !isObject(value)) return value;
  const properties = objectOf(schema.properties);
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    entries.map(([typed, item]) => {
      const spelled = spelledLike(typed, Object.keys(properties));
      const key = spelled !== typed && Object.hasOwn(value, spelled) ? typed : spelled;
      return [key, conform(item, objectOf(properties[key] ?? schema.additionalProperties), root)];
    }),
  );
}
