import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { owns } from '../../src/analysis/scope/match.js';
import { parseIntents } from '../../src/features/intents/file/parse.js';
import { governed, INTENTS, shapes, working, YAML } from './support.js';

const one = (fields: string) => `intents:\n  - id: A\n    ${fields}\n`;
const intentWith = (fields: string) => parseIntents(one(fields)).all[0];

describe('the intents file', () => {
  it.each(shapes.filter(({ expected }) => !expected.error))('reads $name, also with CRLF', ({ text, expected }) => {
    const { all } = parseIntents(text);
    const read = all.map((intent, index) => {
      const paths = [...expected.intents[index].inScope, ...expected.intents[index].outOfScope];
      const [inScope, outOfScope] = [true, false].map((owned) => paths.filter((path) => owns(intent, path) === owned));
      return { id: intent.id, status: intent.status, inScope, outOfScope };
    });
    expect(read).toEqual(expected.intents);
    expect(parseIntents(text.replaceAll('\n', '\r\n')).all).toEqual(all);
  });

  it.each([
    ['[src\\auth\\**]', 'src/auth/a/b.ts'],
    ["['.\\src\\auth\\']", 'src/auth/a.ts'],
    ['["src\\\\auth"]', 'src/auth/a.ts'],
    ["['app\\[id]\\page.tsx']", 'app/[id]/page.tsx'],
    ["['app\\(shop)\\**']", 'app/(shop)/page.tsx'],
    ['["app/[...slug]/"]', 'app/[...slug]/page.tsx'],
    ['/src/auth', 'src/auth/.env.example'],
    ['src/a, src/*.{ts,tsx}', 'src/b.tsx'],
    ['[“src/**”]', 'src/a.ts'],
    ['My Old Notes/', 'My Old Notes/a.md'],
    ['[{path: src/, why: ours}]', 'src/a.ts'],
    ['[cafe\u0301/]', 'caf\u00e9/a.ts'],
  ])('takes the scope %s to own %s and nothing elsewhere', (scope, path) => {
    const intent = intentWith(`owned_scope: ${scope}`);
    expect([owns(intent, path), owns(intent, 'other/a.ts')]).toEqual([true, false]);
  });

  it.each([
    ['In Progress', 'in_progress'],
    ['ＰＥＮＤＩＮＧ', 'pending'],
    ['not-started', 'pending'],
    ['On hold', 'blocked'],
    ['✅ Done', 'done'],
    ["won't fix", 'abandoned'],
  ])('reads the status %s as %s', (word, status) => {
    expect(intentWith(`status: ${word}`).status).toBe(status);
  });

  it('keeps an id that looks like a number, follows anchors, and finds the default', () => {
    const text = 'current_intent: {id: 007}\nbase: &b {scope: [a/]}\nintents:\n  - {<<: *b, id: 007}\n';
    expect(parseIntents(text)).toMatchObject({ defaultId: '007', all: [{ id: '007', scope: ['a/'] }] });
  });

  const fixture = (name: string) => shapes.find((shape) => shape.name === `x-error-${name}.yaml`)?.text ?? '';

  it.each([
    ['duplicate intent id OAR-1', 4, fixture('duplicate-id')],
    ['must be in quotes', 5, fixture('unquoted-star')],
    ['must be in quotes', 4, one('scope:\n      - !src/x')],
    ['"finito" is not a status', 3, one('status: finito')],
    ['backslash', 3, one('scope: ["src\\new"]')],
    ['backslash', 3, one('scope: ["src\\api"]')],
    ['backslash', 3, one('scope: ["src\\Pages"]')],
    ['absolute path', 3, one("scope: ['C:\\work\\src']")],
    ['"owned_scop" is not read', 3, one('owned_scop: [src/]')],
    ['"onwed_scope" is not read', 3, one('onwed_scope: [src/]')],
    ['a scope is a list of paths', 4, one('scope:\n      - src/**: the code')],
    ['appears twice', 3, one('id: B')],
    ['with a colon in it must be in quotes', 3, one('name: Fix: the login')],
    ['has no id', 2, 'intents:\n  - name: x\n'],
    ['not "intnets"', 1, 'intnets:\n  - id: A\n'],
    ['code fence', 1, `\`\`\`yaml\n${INTENTS}\`\`\`\n`],
    ['no-break space', 3, one('name:\u00a0"x"\n    status: done')],
    ['tab', 2, '- id: A\n\tname: x\n\tstatus: done\n'],
    ['merge conflict', 3, 'intents:\n  - id: A\n<<<<<<< HEAD\n  - id: B\n=======\n  - id: C\n>>>>>>> other\n'],
  ])('names the file, the line and the cause: %s', (cause, line, text) => {
    expect(() => parseIntents(text)).toThrow(`${YAML}:${line}: `);
    expect(() => parseIntents(text)).toThrow(cause);
  });

  it('refuses an alias bomb, whether deep or wide', () => {
    const levels = Array.from({ length: 20 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`);
    expect(() => parseIntents(`l0: &l0 x\n${levels.join('\n')}\n`)).toThrow('aliases expand');
    const wide = `big: &big ${'x'.repeat(100_000)}\n${one(`constraints: {all: [${'*big,'.repeat(20_000)}]}`)}`;
    expect(() => parseIntents(wide)).toThrow('aliases expand');
  });

  it('refuses an oversized file by its size, with exit 2', () => {
    const { status, stderr } = governed({ [YAML]: '#'.repeat(300_000) }).orch('intent', 'list');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/active_intents.yaml: is 300,000 bytes; the limit/)]);
  });

  it('holds the last good version while broken, tells the person once, and lets go when fixed or removed', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    repo.write(YAML, `${INTENTS}  - *oops\n`);
    expect(session.write('billing/new.txt', 'x')).toMatchObject({
      decision: 'deny',
      notice: expect.stringMatching(/active_intents.yaml:14: .*last good version/),
    });
    expect(session.write('auth/new.txt', 'x')).toEqual({ context: '', notice: '' });
    repo.write(YAML, INTENTS.replace('"auth/**"', '"billing/**"'));
    expect(session.write('billing/new.txt', 'x').decision).toBeUndefined();
    rmSync(repo.path(YAML));
    expect(session.write('docs/new.txt', 'x').decision).toBeUndefined();
  });
});
