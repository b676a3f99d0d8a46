import { describe, expect, it } from 'vitest';
import { addIntent, markDone, setDefault } from '../../src/features/intents/file/edit.js';
import { parseIntents } from '../../src/features/intents/file/parse.js';
import { Repo } from '../support/repo.js';
import { governed, INTENTS, shapes, YAML } from './support.js';

const LAYOUTS = [
  ...shapes.filter(({ expected }) => !expected.error),
  { name: 'an empty list', text: 'active_intents: [] # none yet\nother: 1\n' },
  { name: 'an unindented list', text: 'intents:\n- id: A # first\n  scope: [a/]\n\n# below\nother: 1\n' },
  { name: 'JSON', text: '{\n  "intents": [\n    { "id": "A", "status": "active" }\n  ]\n}\n' },
  { name: 'JSON with an empty list', text: '{ "intents": [] }\n' },
  { name: 'a block of text first', text: 'intents:\n  - name: |\n      Long\n      text\n    id: A\nother: 1\n' },
  { name: 'a block of text last', text: 'intents:\n  - id: A\n    constraints: >\n      Long\n\nother: 1\n' },
  { name: 'an alias last', text: 's: &s [a/]\nintents:\n  - id: A\n    scope: *s\n' },
  {
    name: 'a shared status',
    text: 'intents:\n  - id: A\n    status: active\n    name: &s todo\n  - id: B\n    status: *s\n',
  },
  { name: 'merged fields', text: 'b: &b {status: todo}\nintents:\n  - <<: *b\n    id: A\n  - id: B\n    <<: *b\n' },
  {
    name: 'empty values',
    text: 'active_intent_id: # nobody\nintents:\n  - id: A\n    status:\n  - id: B\n    status: ""\n',
  },
  {
    name: 'a null default',
    text: 'active_intent_id: null\nintents:\n  - id: A\n    scope: [\n      a/, # ours\n      # more\n    ]\n',
  },
  { name: 'a default that is a mapping', text: 'current_intent:\n  id: A\nintents:\n  - id: A\n  - id: B\n' },
  { name: 'a single intent', text: 'id: A\nscope: [a/]\n' },
].flatMap(({ name, text }) => [
  { name, text: `# Ours\n${text}# The end\n` },
  { name: `${name}, CRLF`, text: `# Ours\n${text}`.replaceAll('\n', '\r\n') },
  { name: `${name}, no last line end`, text: text.trimEnd() },
]);

/** Nothing is lost but `replaced`: the rest of the old text is still there, in order, with the same line ends. */
function expectKept(before: string, after: string, replaced?: RegExp) {
  let at = 0;
  for (const word of (replaced ? before.replace(replaced, ' ') : before).match(/^ +|#[^\r\n]*|\w+/gm) ?? []) {
    at = after.indexOf(word, at);
    expect(at, `${word} in\n${after}`).toBeGreaterThanOrEqual(0);
  }
  expect(after).not.toMatch(before.includes('\r') ? /(?<!\r)\n|\r(?!\n)/ : /\r/);
}

describe('edits of the intents file', () => {
  it.each(LAYOUTS)('adds, closes and selects in $name, and changes nothing else', ({ text }) => {
    const { all } = parseIntents(text);
    const added = addIntent(text, { id: 'NEW', name: 'A: #1', owned_scope: ['*.md', '!x'] });
    expect(parseIntents(added).all.filter(({ id }) => id !== 'NEW')).toEqual(all);
    expect(parseIntents(added).all.find(({ id }) => id === 'NEW')).toMatchObject({ scope: ['*.md', '!x'] });
    expectKept(text, added);
    for (const { id } of all) {
      const closed = markDone(text, id);
      expect(parseIntents(closed).all).toEqual(all.map((one) => (one.id === id ? { ...one, status: 'done' } : one)));
      expectKept(text, closed, /(?<=status"?: ["*]?)\w+/g);
      const selected = setDefault(text, id);
      expect(parseIntents(selected)).toEqual({ all, defaultId: id });
      expectKept(text, selected, /(?<=(active_intent_id:|current_intent:\s+id:) "?)[\w-]+/g);
    }
  });
});

describe('orch intent', () => {
  it('takes a fresh project through add, list, show, check, select and done', () => {
    const repo = Repo.create();
    expect(repo.json('intent', 'list')).toEqual([]);
    repo.orch('intent', 'add', 'A-1', 'Login', '--scope', 'src/**', '!src/x', '--constraint', 'Be kind');
    expect(repo.json('intent', 'list')).toMatchObject([{ id: 'A-1', name: 'Login', status: 'pending' }]);
    expect(repo.orch('intent', 'show', 'a-1').stdout).toContain('- Be kind');
    const checks = ['src\\a.ts', 'src/x/a.ts', 'src/../a.ts'].map((path) => repo.orch('intent', 'check', 'A-1', path));
    expect(checks.map(({ status }) => status)).toEqual([0, 1, 1]);
    repo.orch('intent', 'select', 'A-1');
    expect(parseIntents(repo.read(YAML)).defaultId).toBe('A-1');
    expect(repo.orch('intent', 'done', 'A-1').stdout).toContain('nothing is gated');
  });

  it('writes a scope from the root, however it was typed', () => {
    const repo = governed();
    const typed = ['.', '!./keys', '../docs/*.md', repo.path('billing'), 'a/**, b/*.{ts,js}'];
    new Repo(repo.path('auth')).orch('intent', 'add', 'NEW', '--scope', ...typed);
    const scope = ['auth', '!auth/keys', 'docs/*.md', 'billing', 'a/**', 'b/*.{ts,js}'];
    expect(repo.json('intent', 'show', 'NEW').ownedScope).toEqual(scope);
  });

  it('keeps a byte order mark, CRLF, quotes, letter case and comments', () => {
    const text = '\ufeff# Ours\r\nintents:\r\n    - id: A\r\n      status: "ACTIVE"   # soon\r\n';
    const repo = governed({ [YAML]: text });
    repo.orch('intent', 'done', 'A');
    expect(repo.read(YAML)).toBe(text.replace('ACTIVE', 'DONE'));
  });

  it('exits 2 on bad input, and leaves the file as it was', () => {
    const repo = governed();
    for (const [says, ...args] of [
      ['Open intents:', 'select', 'NOPE'],
      ['OLD is done', 'select', 'OLD'],
      ['already', 'add', 'auth'],
      ['needs an id', 'add', ' '],
      ['orch: the scope "C:/x" is an absolute path', 'add', 'X', '--scope', 'C:/x'],
      ['is empty', 'add', 'X', '--scope', ''],
    ]) {
      expect(repo.orch('intent', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(says) });
    }
    expect(repo.read(YAML)).toBe(INTENTS);
  });
});
