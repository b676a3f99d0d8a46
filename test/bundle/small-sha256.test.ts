import { createHash, hash, randomBytes } from 'node:crypto';
import { afterEach, expect, it, vi } from 'vitest';

vi.mock('node:crypto', async (real) => {
  const crypto = await real<typeof import('node:crypto')>();
  return { ...crypto, hash: vi.fn(crypto.hash) };
});

const expected = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');

/** Loaded afresh, since it hands over by the bytes that it has seen in all. */
async function fresh() {
  vi.resetModules();
  vi.mocked(hash).mockClear();
  return (await import('../../src/support/small-sha256.js')).sha256;
}

afterEach(() => vi.unstubAllGlobals());

it('hashes as node:crypto does, at every length around a block and without its help', async () => {
  const sha256 = await fresh();
  const messages = [randomBytes(100_000), 'aé€😀', ...Array.from({ length: 300 }, (_, length) => randomBytes(length))];
  expect(messages.map(sha256)).toEqual(messages.map(expected));
  expect(hash).not.toHaveBeenCalled();
});

it.each([
  [256 * 1024 - 1, 0],
  [256 * 1024, 1],
])('hashes %i bytes with %i calls of node:crypto', async (length, calls) => {
  const bytes = randomBytes(length);
  expect((await fresh())(bytes)).toBe(expected(bytes));
  expect(hash).toHaveBeenCalledTimes(calls);
});

it('works where WebAssembly is switched off', async () => {
  const sha256 = await fresh();
  vi.stubGlobal('WebAssembly', undefined);
  expect(sha256('abc')).toBe(expected('abc'));
});
