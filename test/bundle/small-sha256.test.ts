import { createHash } from 'node:crypto';
import { expect, it, vi } from 'vitest';

it('hashes as node:crypto does around every block boundary, and once it hands over to it', async () => {
  for (const length of [0, 1, 55, 56, 63, 64, 65, 119, 120, 128, 1000, 100_000]) {
    // Loaded afresh, since it hands over by the bytes that it has seen in all.
    vi.resetModules();
    const { sha256 } = await import('../../src/support/small-sha256.js');
    const bytes = Buffer.alloc(length, 'aé€');
    expect(sha256(bytes)).toBe(createHash('sha256').update(bytes).digest('hex'));
  }
});
