import fc from 'fast-check';
import { expect, it } from 'vitest';
import { digestOf } from '../../src/store/cache/digest.js';

const text = fc.string({ unit: fc.constantFrom(...'1",:[]{}a') });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.nat(11), fc.boolean()),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'ab', 'id'), tie('value')),
  ),
}));

it('is the same whatever the order of fields, and with or without undefined ones', () => {
  const reversed = (_, part) =>
    typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries([...Object.entries(part).reverse(), ['absent', undefined]])
      : part;
  fc.assert(fc.property(value, (one) => digestOf([one]) === digestOf(JSON.parse(JSON.stringify([one]), reversed))));
});

it('differs between states that differ', () => {
  const tricky = [['1', '1'], ['11'], [1, 1], [11], [[1], 1], [[1, 1]], ['1"1'], { a: 1 }, { b: 1 }, {}, [], ''];
  const byDigest = new Map<string, unknown>();
  for (const one of [...tricky, ...fc.sample(value, 5000)]) {
    expect(byDigest.get(digestOf([one])) ?? one).toEqual(one);
    byDigest.set(digestOf([one]), one);
  }
});
