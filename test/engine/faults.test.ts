import { describe, expect, it } from 'vitest';
import { effectsLock } from '../../src/engine/effects.js';
import { Engine } from '../../src/engine/engine.js';
import { STAGES } from '../../src/engine/middleware.js';
import { FEATURES } from '../../src/features/index.js';
import { claude } from '../../src/hosts/claude/index.js';
import { acquireLock } from '../../src/platform/lock.js';
import { governed, working } from '../intents/support.js';

const FAILURES = {
  throws() {
    throw new Error('out of order');
  },
  'gives an event that breaks the schema': () => ({ events: [{ type: 'intent.selected' }] }),
};

describe.each(Object.entries(FAILURES))('middleware that %s', (_, pre) => {
  it.each(STAGES)('in the stage %s leaves the record and the gate as they are, and is reported once', (stage) => {
    const repo = governed();
    const engine = new Engine(repo.project, [{ middleware: [{ name: 'broken', stage, pre }] }, ...FEATURES]);
    const send = (id, action) =>
      engine.handle(claude.dialect, {
        kind: 'pre',
        session: 's',
        cwd: repo.root,
        attended: false,
        call: { id, tool: 'T', action, inputChars: 0 },
      });
    expect(send('one', { kind: 'other' }).notices).toEqual([expect.stringContaining('the middleware "broken" failed')]);
    expect(send('two', { kind: 'write', edits: [{ path: 'auth/a.txt', mode: 'replace' }] })).toMatchObject({
      block: { kind: 'deny' },
      notices: [],
    });
    expect(repo.events('tool.requested')).toMatchObject([{ callId: 'one' }, { callId: 'two' }]);
    expect(repo.json('verify')).toMatchObject({ ok: true, warnings: 0 });
  });
});

describe('what an agent has read', () => {
  /** A whole-file write is denied unless the agent's second read was noted. */
  function rereadWhile(held: (project) => string) {
    const repo = governed();
    const session = working(repo, 'AUTH');
    session.read('auth/a.txt');
    repo.write('auth/a.txt', 'changed by a person\n');
    const release = acquireLock(held(repo.project), 0);
    const { notice } = session.read('auth/a.txt');
    release();
    expect(repo.events('tool.completed').filter(({ tool }) => tool === 'Read')).toHaveLength(2);
    return { notice, decision: session.write('auth/a.txt', 'mine\n').decision };
  }

  it("is noted while another process holds the ledger's lock", () => {
    expect(rereadWhile(({ local }) => local)).toEqual({ notice: '', decision: undefined });
  });

  it('is never rewritten without the lock that guards it, and the person is told', () => {
    expect(rereadWhile(effectsLock)).toEqual({ notice: expect.stringContaining('were not noted'), decision: 'deny' });
  });
});
