import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { ulid } from 'ulid';
import { expect, it } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { listSegments } from '../../src/store/segments/segments.js';
import { Repo } from '../support/repo.js';

/** A session with one line of a later release in the middle. */
function withLine(fields: object) {
  const repo = Repo.create();
  repo.quickSession('s').search('before');
  const { trace } = repo.project;
  const [first, , last] = repo.events();
  const line = (event: object) => `${JSON.stringify({ v: 1, id: ulid(), at: last.at, session: 's', ...event })}\n`;
  appendFileSync(join(trace, listSegments(repo.project).segments[0]), line({ seq: last.seq + 1, ...fields }));
  repo.write(
    `.orchestration/agent_trace/2030-01/${ulid()}.jsonl`,
    encodeLines([{ ...first, id: ulid(), seq: last.seq + 2 }]).text,
  );
  return repo.json('verify');
}

it.each([
  ['a type that it does not know', { v: 2, type: 'weather.changed' }],
  ['a later version of a type that it knows', { v: 2, type: 'turn.ended', mood: 'calm' }],
])('skips %s with one warning, and reads the rest', (_, fields) => {
  expect(withLine(fields)).toMatchObject({
    ok: true,
    events: 4,
    problems: [{ kind: 'newer', message: `version 2 of ${fields.type}` }],
  });
});

it.each([
  ['type', { type: 'weather.changed' }],
  ['field', { type: 'turn.ended', mood: 'calm' }],
])('takes an unknown %s at version 1 for damage, as release 1 does', (_, fields) => {
  expect(withLine(fields)).toMatchObject({ ok: false, findings: 1 });
});
