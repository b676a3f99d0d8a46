import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sha256 } from '../../src/support/small-sha256.js';

const agrees = (data) => expect(sha256(data)).toBe(createHash('sha256').update(data).digest('hex'));

it('equals node:crypto at every padding length, and on both sides of the switch to it', () => {
  for (const length of [...Array(200).keys(), 48 * 1024 - 1, 48 * 1024]) {
    agrees(Buffer.from(Array.from({ length }, (_, at) => (at * 151 + length) % 256)));
  }
});

it('equals node:crypto on any text or bytes', () => {
  const bytes = fc.uint8Array({ maxLength: 2000, size: 'max' }).map((array) => Buffer.from(array).subarray(1));
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), bytes), (data) => void agrees(data)),
    { seed: 1 },
  );
});
