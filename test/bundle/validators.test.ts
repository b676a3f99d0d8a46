import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { compile } from '../../src/codegen/compile.js';
import { flawOf } from '../../src/events/validate.js';

const schema = JSON.parse(readFileSync(new URL('../../schemas/event.schema.json', import.meta.url), 'utf8'));
const ajv = new Ajv({ unicode: false, logger: false }).addSchema(schema, 'event');
const EVENTS = Object.keys(schema.definitions).filter((name) => schema.definitions[name].properties?.v);
const TEXTS = ['01ARZ3NDEKTSV4RRFFQ69G5FAV', '2026-01-01T00:00:00.000Z', '0123456789ab'];
const WRONG = [undefined, null, true, -1, 0.5, 2, '', '?', 'x'.repeat(5000), [], [7], {}];

/** A sound value with every optional field. */
function example(part) {
  if (part.$ref) return example(schema.definitions[part.$ref.split('/').at(-1)]);
  if (part.enum || 'const' in part) return part.const ?? part.enum[0];
  if (part.items) return [example(part.items), example(part.items)];
  if (part.properties) return Object.fromEntries(Object.entries(part.properties).map(([k, v]) => [k, example(v)]));
  if (part.type === 'string') return TEXTS.find((text) => new RegExp(part.pattern ?? '').test(text));
  return part.type === 'boolean' ? true : 1;
}

/** `value` with one part spoilt, in every way. */
function spoilt(value) {
  if (Array.isArray(value)) {
    return [...WRONG, Array(300).fill(value[0]), ...spoilt(value[1]).map((item) => [value[0], item])];
  }
  if (typeof value !== 'object') return WRONG;
  const fields = Object.keys(value).flatMap((key) => spoilt(value[key]).map((part) => ({ ...value, [key]: part })));
  return [...WRONG, { ...value, extra: 1 }, ...fields];
}

it.each(EVENTS)('judges a spoilt %s as ajv itself does, and names the same field', (name) => {
  const sound = example(schema.definitions[name]);
  const validate = ajv.compile({ $ref: `event#/definitions/${name}` });
  const expected = (event) => {
    if (validate(event)) return undefined;
    const [{ instancePath, params, message }] = validate.errors;
    if (params.additionalProperty) return `has the unknown field "${params.additionalProperty}"`;
    return instancePath ? `"${instancePath.slice(1).replaceAll('/', '.')}" ${message}` : message;
  };
  const events = spoilt(sound).filter((event) => event?.type === sound.type);
  expect(flawOf(sound)).toBeUndefined();
  expect(events.filter(expected).length).toBeGreaterThan(40);
  expect(events.map(flawOf)).toEqual(events.map(expected));
});

it('refuses to shorten a validator that must go on after an error', () => {
  const either = { anyOf: [{ type: 'string' as const }, { type: 'number' as const }] };
  expect(() => compile({ either }, { validate: 'either' })).toThrow('cannot be shortened');
});
