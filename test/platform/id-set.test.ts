import fc from 'fast-check';
import { monotonicFactory } from 'ulid';
import { expect, it } from 'vitest';
import { IdSet } from '../../src/platform/id-set.js';

it('says what is new just as a Set does', () => {
  const property = fc.property(fc.array(fc.string({ maxLength: 2 }), { size: 'large' }), (ids) => {
    const set = new IdSet();
    expect(ids.filter((id) => set.add(id))).toEqual([...new Set(ids)]);
  });
  fc.assert(property, { seed: 1 });
});

it('neither confuses nor forgets 100,000 neighbouring ids as it grows', () => {
  const next = monotonicFactory(() => 0.5);
  const ids = Array.from({ length: 100_000 }, (_, at) => next(1e12 + (at >> 6)));
  const set = new IdSet();
  expect(ids.filter((id) => !set.add(id))).toEqual([]);
  expect(ids.filter((id) => set.add(id))).toEqual([]);
});
