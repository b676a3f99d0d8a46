import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Titles } from '../../src/history/queries/titles.js';

it('passes on every event in order, and reads no further ahead than it is asked to', () => {
  fc.assert(
    fc.property(fc.nat(12), fc.nat(12), (count, ahead) => {
      let read = 0;
      function* source() {
        while (read < count) yield { type: 'branch.entered', session: 's', seq: ++read, branch: `b${read}` };
      }
      const titles = new Titles();
      const seen = Array.from(titles.reading(source(), ahead), ({ seq }) => [seq, titles.of('s').branch]);
      expect(seen).toEqual(Array.from({ length: count }, (_, at) => [at + 1, `b${Math.min(count, at + 1 + ahead)}`]));
    }),
    { seed: 18 },
  );
});
