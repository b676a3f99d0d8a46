import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LineSplitter } from '../../src/platform/lines.js';

const text = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\r', '\n'), maxLength: 80, size: 'max' });

/** Chunks are no longer than the limit, and share one buffer, as those of a file do. */
it('gives the same lines however the bytes are cut, and null for one past the limit', () => {
  const property = fc.property(text, fc.integer({ min: 1, max: 16 }), fc.nat(20), (whole, size, slack) => {
    const limit = size + slack;
    const bytes = Buffer.from(whole);
    const splitter = new LineSplitter(limit);
    const shared = Buffer.alloc(size);
    const lines = [];
    for (let at = 0; at < bytes.length; at += size) {
      lines.push(...splitter.push(shared.subarray(0, bytes.copy(shared, 0, at))));
    }
    expect(splitter.consumed).toBe(bytes.lastIndexOf('\n') + 1);
    const expected = whole.split('\n').map((line) => (Buffer.byteLength(line) > limit ? null : line));
    expect([...lines, splitter.rest()]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
