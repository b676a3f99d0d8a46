import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/index.js';
import { Repo, scratch } from '../support/repo.js';

let serial = 0;
const call = (action, session = 's1') => ({ session, id: `c${++serial}`, tool: 'tool', action });
const write = (path) => call({ kind: 'write', edits: [{ path, mode: 'replace' }] });

function explore(orch, session) {
  return Array.from({ length: 7 }, (_, n) => {
    const read = call({ kind: 'read', paths: [`auth/${n}.py`] }, session);
    const reply = orch.pre(read);
    orch.post(read, { status: 'ok', output: 'x' });
    return reply.suggestion ?? [];
  }).flat();
}

describe('the library', () => {
  it('exports one function', async () => {
    expect(Object.keys(await import('../../dist/index.js'))).toEqual(['openProject']);
  });

  it('says how to get a project where there is none', () => {
    expect(() => openProject(scratch())).toThrow('orch init');
  });

  it('suggests, remembers Always, and replays to the digest of the command', () => {
    const repo = Repo.create();
    const orch = openProject(repo.root, { host: 'mine' });
    const [suggestion] = explore(orch, 's1');
    expect(suggestion).toMatchObject({ pattern: 'exploration', goal: 'the auth module', action: 'advise' });
    expect(orch.respond('always').id).toBe(suggestion.id);
    expect(explore(orch, 's2')).toMatchObject([{ action: 'delegate', task: { role: 'explore' } }]);
    expect([...orch.events()][0]).toMatchObject({ type: 'session.started', host: 'mine' });
    expect(orch.replay()).toMatchObject({ digest: repo.json('replay').digest, preferences: { exploration: 'always' } });
  });

  it('records a call whose result is not given, and never throws on odd input', () => {
    const repo = Repo.create();
    const orch = openProject(repo.root);
    for (const result of [undefined, null])
      expect(orch.post(write('a.ts'), result)).toEqual({ context: [], notices: [] });
    expect(repo.events('tool.completed')).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
    const odd = [
      undefined,
      null,
      7,
      {},
      { session: 's' },
      { ...write('a.ts'), action: null },
      { ...write('a.ts'), cwd: 7 },
    ];
    for (const given of odd) {
      for (const reply of [
        orch.pre(given),
        orch.post(given),
        orch.post(write('a.ts'), given),
        orch.turn(given, 'end'),
      ]) {
        expect(reply).toMatchObject({ context: [], notices: expect.any(Array) });
      }
    }
    expect(repo.json('verify').ok).toBe(true);
  });

  it('gates writes on the selected intent, and names the open ones in the prompt section', () => {
    const repo = Repo.create();
    const orch = openProject(repo.root);
    expect(orch.promptSection()).toBe('');
    repo.orch('intent', 'add', 'A-1', '--scope', 'a/**');
    expect(orch.promptSection()).toContain('A-1');
    expect(orch.pre(write('a/x.ts')).denied).toContain('no intent is selected');
    const select = (intent) => orch.post(call({ kind: 'select-intent', intent }), { status: 'ok' }).context.join();
    expect(select('B-2')).toContain('Open intents');
    expect(select('A-1')).toContain('Scope: a/**');
    expect(orch.promptSection({ session: 's1' })).toContain('Scope: a/**');
    expect(orch.pre(write('a/x.ts')).denied).toBeUndefined();
    expect(orch.pre(write('b/x.ts')).denied).toContain('outside the scope');
  });

  it('runs added middleware, lets the registry switch it off, and survives one that throws', () => {
    const repo = Repo.create();
    const broken = () => JSON.parse('{');
    const orch = openProject(repo.root)
      .use({ name: 'broken', pre: broken })
      .use({ name: 'strict', pre: () => ({ deny: 'no' }), post: (_, { status }) => ({ context: status }) });
    expect(orch.pre(write('x'))).toMatchObject({ denied: 'no', notices: [expect.stringContaining('"broken" failed')] });
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'custom' }]);
    expect(orch.post(write('y'), { status: 'failed' }).context).toEqual(['failed']);
    repo.configure({ custom: { strict: { enabled: false } } });
    expect(orch.pre(write('x')).denied).toBeUndefined();
  });

  it('says so when middleware is async, whose denial would come too late', () => {
    const orch = openProject(Repo.create().root).use({ name: 'late', pre: async () => ({ deny: 'no' }) });
    expect(orch.pre(write('x')).notices).toEqual([expect.stringContaining('must be synchronous')]);
  });

  it("runs the manual's example", () => {
    const repo = Repo.create();
    const manual = readFileSync(new URL('../../docs/library.md', import.meta.url), 'utf8');
    const built = new URL('../../dist/index.js', import.meta.url).href;
    repo.write('example.mjs', /```js\n(.*?)```/s.exec(manual)[1].replace('orch-ledger', built));
    expect(repo.run(process.execPath, ['example.mjs']).stdout).toContain('`npm test` has failed since');
  });
});
