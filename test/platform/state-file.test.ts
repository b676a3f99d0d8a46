import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readState, writeState } from '../../src/platform/state-file.js';
import { scratch } from '../support/repo.js';

it.each([
  ['as long', { a: 2, b: 'é2' }],
  ['shorter', { a: 2 }],
  ['longer', { a: 2, b: 'é2', c: ['\n', 3] }],
])('reads a torn rewrite with a value that is %s as the old value, the new one or none', (_, next) => {
  const path = join(scratch(), 'state');
  const first = { a: 1, b: 'é1' };
  const [before, after] = [first, next].map((value) => {
    writeState(path, value);
    expect(readState(path, () => true)).toEqual(value);
    return readFileSync(path);
  });
  for (let torn = 0; torn < after.length; torn++) {
    writeFileSync(path, Buffer.concat([after.subarray(0, torn), before.subarray(torn)]));
    expect([first, next, undefined]).toContainEqual(readState(path, () => true));
  }
});
