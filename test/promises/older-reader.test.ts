/** A teammate who is still on release 1 shares the ledger with this build. */
import { createHash } from 'node:crypto';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { formatOne } from './json-schema.js';
import { FILES, playStory } from './story.js';
import { fixture, inPackage, jsonLines, linesOf, readJson, segmentsOf } from './support.js';

const RELEASE_1 = readJson(fixture('release-1/event.schema.json'));
const TYPES = Object.keys(formatOne(RELEASE_1)).sort();

function hashOf(line: string) {
  const body = line.replace(/,"hash":"\w{12}"}$/, '}');
  return createHash('sha256').update(body).digest('hex').slice(0, 12);
}

it("accepts under v: 1 exactly what release 1's schema did, for its 25 types and no others", () => {
  expect(TYPES).toHaveLength(25);
  expect(formatOne(readJson(inPackage('schemas/event.schema.json')))).toEqual(formatOne(RELEASE_1));
});

it('writes calls, sessions and decisions as release 1 reads them, and anything else under a higher v', () => {
  const repo = Repo.create(FILES);
  playStory(repo);
  const segments = segmentsOf(repo);
  const ajv = new Ajv();
  const isValid = ajv.compile(RELEASE_1);

  for (const lines of segments.map(linesOf)) {
    lines.forEach((line, at) => {
      const event = JSON.parse(line);
      expect(line).toMatch(/^\{"v":[1-9]\d*,/);
      expect(Buffer.byteLength(line)).toBeLessThanOrEqual(64 * 1024);
      if (event.v > 1) return;
      expect(isValid(event), `against release 1's schema: ${line}`).toBe(true);
      expect(event.hash, line).toBe(hashOf(line));
      expect(event.prev, line).toBe(at === 0 ? undefined : JSON.parse(lines[at - 1]).hash.slice(0, 8));
    });
  }

  const events = segments.flatMap(jsonLines);
  expect(events.filter(({ v, type }) => v > 1 && TYPES.includes(type))).toEqual([]);
  expect([...new Set(events.filter(({ v }) => v === 1).map(({ type }) => type))].sort()).toEqual(TYPES);
});
