/** Standard input and output without streams, which would add a fifth to the hook's start. */
import { readSync, writeSync } from 'node:fs';
import { codeOf } from './errors.js';
import { sleep } from './files.js';

/** A pipe that is not ready fails with EAGAIN instead of waiting. */
function patiently(operation: () => number): number {
  for (;;) {
    try {
      return operation();
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
      sleep(1);
    }
  }
}

/** Undefined past `maxBytes`. The rest is still drained, so the writer never sees a broken pipe. */
export function readStdin(maxBytes: number): Buffer | undefined {
  let buffer = Buffer.allocUnsafe(64 * 1024);
  let length = 0;
  let overflowed = false;
  for (;;) {
    if (length > maxBytes) [length, overflowed] = [0, true];
    if (length === buffer.length) {
      const larger = Buffer.allocUnsafe(Math.min(length * 8, maxBytes + 1));
      buffer.copy(larger);
      buffer = larger;
    }
    const count = patiently(() => readSync(0, buffer, length, buffer.length - length, null));
    if (count === 0) return overflowed ? undefined : buffer.subarray(0, length);
    length += count;
  }
}

export function writeStdout(text: string): void {
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; ) offset += patiently(() => writeSync(1, bytes, offset));
}
