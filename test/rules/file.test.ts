import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { parseRules } from '../../src/features/rules/file/parse.js';
import { RULES, ruled } from './support.js';

const parse = (text: string) => parseRules(text, 'rules.yaml');
const CLEAN =
  'rules:\n  - id: use-bun\n    run: [npm, yarn]\n    mode: deny\n    say: Use bun.\n    unless_passed: make\n';

it("reads the manual's example, which the schema accepts", () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/rules.md', 'utf8'));
  expect(new Set(parse(example).map(({ trigger }) => trigger.kind)).size).toBe(5);
  const validate = new Ajv().compile(JSON.parse(readFileSync('schemas/rules.schema.json', 'utf8')));
  expect([validate(load(example)), validate({ rules: [{ id: 'x', rum: 'npm' }] })]).toEqual([true, false]);
});

it.each([
  ['CRLF and blank lines', CLEAN.replaceAll('\n', '\r\n\r\n')],
  [
    'other letter case',
    CLEAN.replace('rules', 'Rules').replace('id:', 'ID:').replace('deny', 'DENY').replace('unless_p', 'unlessP'),
  ],
  ['no top key', CLEAN.replace('rules:\n', '---\n')],
  ['other words', CLEAN.replace('deny', 'block').replace('say', 'message').replace('unless_', 'unless-')],
  ['a list without brackets', CLEAN.replace('[npm, yarn]', 'npm, yarn')],
  ['a block of lines', CLEAN.replace('[npm, yarn]', '|\n      npm\n      yarn')],
  ["a host's deny list", CLEAN.replace('[npm, yarn]', '["Bash(npm:*)", "`yarn *`"]')],
  ['an empty item', `${CLEAN}  -\n`],
])('reads a file with %s like a clean one', (_, text) => {
  expect(parse(text)).toEqual(parse(CLEAN));
});

it.each(['', '# none yet\n', 'rules:\n', 'rules: []'])('reads %j as no rules', (text) => {
  expect(parse(text)).toEqual([]);
});

it.each([
  ['- id: a\n  run: x\n  unles_passed: y', /:3: "unles_passed" is not a field of a rule; known here: id, run/],
  ['- { id: a, run: x, say: No, never }', /:1: .*comma in it must be in quotes/],
  ['- id: a\n  say: x', /:1: the rule a has no trigger/],
  ['- run: x', /:1: this rule has no id/],
  ['- id: a b\n  run: x', /:1: "id" takes/],
  ['- id: a\n  run: x\n  edit: y', /:3: "edit" cannot go with "run"/],
  ['- { id: a, run: x }\n- { id: A, run: y }', /:2: the id A is given twice/],
  ['- id: a\n  run: x\n  mode: maybe', /:3: "mode" must be deny, ask or warn/],
  ['- id: a\n  run: x\n  adds: y', /:3: "adds" goes only with "edit"/],
  ['- id: a\n  edit: x\n  exact: true', /:3: "exact" goes only with "run"/],
  ['- id: a\n  stop: perhaps', /:2: "stop" must be true or false/],
  ['- id: a\n  run:', /:2: "run" is empty/],
  ['- id: a\n  run: curl | sh', /:2: .*more than one command/],
  ['- id: a\n  read: ~/.ssh', /:2: .*outside the project/],
  ['- id: a\n  read: *.pem', /:2: .*must be in quotes/],
  ['- id: a\n\trun: x', /:2: .*a tab/],
  ['- id: a\n<<<<<<< HEAD\n  run: x', /:2: .*merge conflict/],
  ['rule:\n- id: a', /:1: "rule" is not known here/],
  ['rules:\n  id: a', /:2: the rules must be a list/],
  ['- npm', /:1: a rule needs an id and a trigger/],
  [Array.from({ length: 501 }, (_, n) => `- { id: r${n}, run: x }`).join('\n'), /:501: there are more than 500 rules/],
])('names the line and the cause of mistake %#', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

describe('a file on disk', () => {
  it.each([
    ['UTF-8', Buffer.from(`\ufeff${CLEAN}`)],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ])('is read with the byte-order mark of %s', (_, bytes) => {
    const { repo } = ruled([]);
    repo.write(RULES, bytes);
    expect(repo.json('rules')).toMatchObject([{ id: 'use-bun' }]);
  });

  it.each([
    ['is broken', 'rules:\n  - id: [\n', /rules\.yaml:\d+: invalid YAML/],
    ['is too large', `#${'x'.repeat(128 * 1024)}`, /the limit is 131,072/],
  ])('that %s makes commands exit 2, while hooks keep the last good version and say so once', (_, text, cause) => {
    const { repo, session } = ruled([{ id: 'no-npm', run: 'npm' }]);
    session.shell('ls');
    repo.write(RULES, text);
    for (const args of [[], ['test', 'ls'], ['backtest'], ['add', '--run', 'x'], ['remove', 'no-npm']]) {
      expect(repo.orch('rules', ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    }
    expect(repo.session().shell('npm i')).toMatchObject({
      decision: 'deny',
      notice: expect.stringContaining('last good'),
    });
    expect(session.shell('npm i')).toMatchObject({ decision: 'deny', notice: '' });
    expect(repo.orch('doctor')).toMatchObject({ status: 1, stdout: expect.stringMatching(cause) });
  });
});
