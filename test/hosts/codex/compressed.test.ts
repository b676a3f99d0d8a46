import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decompress } from 'fzstd';
import { expect, it } from 'vitest';
import { Repo, scratch } from '../../support/repo.js';

/** Twenty calls in several blocks, compressed by the `zstd` program. */
const PACKED = readFileSync(new URL('../../fixtures/codex/rollout.jsonl.zst', import.meta.url));

function imported(files: Record<string, Uint8Array>) {
  const folder = join(scratch(), 'sessions');
  mkdirSync(folder);
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  const repo = Repo.create();
  return { repo, report: repo.json('import', folder) };
}

it('imports a compressed rollout', () => {
  const { repo, report } = imported({ 'rollout-1.jsonl.zst': PACKED });
  expect(report).toMatchObject({ files: 1, calls: 20, unreadableRows: 0, skippedFiles: [] });
  expect(repo.events('tool.requested').at(-1)).toMatchObject({ command: 'cat auth/20.py' });
  expect(repo.events('tool.completed').at(-1)).toMatchObject({ resultChars: 24_000 });
});

it('reads only the plain form where both are there', () => {
  const { report } = imported({ 'rollout-1.jsonl.zst': PACKED, 'rollout-1.jsonl': decompress(PACKED) });
  expect(report).toMatchObject({ files: 1, calls: 20 });
});

it('keeps the start of one that is cut short, and counts the loss', () => {
  const { report } = imported({ 'rollout-1.jsonl.zst': PACKED.subarray(0, -20) });
  expect(report.unreadableRows).toBeGreaterThan(0);
  expect(report.calls).toBeGreaterThan(10);
});

it('names those that it cannot read', () => {
  const garbled = Buffer.concat([PACKED.subarray(0, 4), Buffer.alloc(99, 255)]);
  const { report } = imported({ 'a.jsonl.zst': PACKED, 'b.jsonl.zst': garbled, 'c.jsonl.xz': garbled.subarray(4) });
  expect(report.skippedFiles).toEqual([expect.stringMatching(/b.jsonl.zst$/), expect.stringMatching(/c.jsonl.xz$/)]);
});
