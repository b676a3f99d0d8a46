import { describe, expect, it } from 'vitest';
import { EXAMPLES, exampleRepo, started, untilTold } from '../support/examples.js';

const REGISTRY = '.orchestration/hook_registry.json';

describe('orch disable', () => {
  it('stops recording and suggesting in this clone, with no tracked change, until enable', () => {
    const repo = exampleRepo();
    expect(repo.orch('disable').status).toBe(0);
    expect(untilTold(started(repo))).toBeUndefined();
    expect(repo.hook('not json').stdout).toBe('');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.json('status')).toMatchObject({ enabled: false, events: 0 });
    expect(repo.json('enable')).toMatchObject({ enabled: true });
    expect(untilTold(started(repo))).toBeDefined();
  });

  it('--shared changes one word of the registry, and holds in a clone until enable --shared', () => {
    const repo = exampleRepo();
    repo.write(REGISTRY, '{\n  // ours\n  "enabled": true\n}\n');
    repo.orch('disable', '--shared');
    expect(repo.read(REGISTRY)).toBe('{\n  // ours\n  "enabled": false\n}\n');
    repo.commit();
    const clone = repo.clone();
    expect(clone.orch('enable')).toMatchObject({ status: 1, stdout: expect.stringContaining('--shared') });
    expect(untilTold(started(clone))).toBeUndefined();
    expect(clone.events()).toEqual([]);
    clone.orch('enable', '--shared');
    expect(untilTold(started(clone))).toBeDefined();
  });

  it('works while the registry is broken', () => {
    const repo = exampleRepo();
    repo.write(REGISTRY, '{');
    expect(repo.orch('disable').status).toBe(0);
    expect(repo.quickSession().start().notice).toBe('');
  });
});

describe('a middleware switch', () => {
  function withOff(name?) {
    const repo = exampleRepo();
    if (name) repo.configure({ middleware: { [name]: { enabled: false } } });
    const session = started(repo);
    for (const call of EXAMPLES.debugging) call(session);
    session.stop();
    return {
      record: repo.events('tool.completed').length > 0,
      checks: repo.events('tool.completed').some(({ checks }) => checks),
      delegation: repo.events('suggestion.made').length > 0,
      lessons: repo.quickSession('later').start().context.includes('npm test'),
    };
  }

  it.each([
    [undefined, { record: true, checks: true, delegation: true, lessons: true }],
    ['delegation', { record: true, checks: true, delegation: false, lessons: true }],
    ['lessons', { record: true, checks: true, delegation: true, lessons: false }],
    ['checks', { record: true, checks: false }],
    ['record', { record: false, checks: false, delegation: false, lessons: false }],
  ])('for %s stops that part and what depends on it', (name, working) => {
    expect(withOff(name)).toMatchObject(working);
  });
});

describe('an invalid registry', () => {
  it.each([
    ['{"middleware":{"delegation":{"mode":"loud"}}}', 'middleware.delegation.mode'],
    ['{"middleware":{"delegation":{"cooldownMinutes":-1}}}', 'middleware.delegation.cooldownMinutes'],
    ['{"middleware":{"delegaton":{}}}', 'middleware.delegaton'],
    ['{\n"enabled": tru\n}', ':2'],
  ])('%j is reported with its file and field, once a session, and calls go on', (text, field) => {
    const repo = exampleRepo();
    repo.write(REGISTRY, text);
    const { status, stderr } = repo.orch('status');
    const session = repo.quickSession();
    const { notice } = session.start();
    expect(status).toBe(2);
    for (const said of [stderr, notice]) expect(said).toMatch(new RegExp(`hook_registry\\.json.*${field}`));
    expect(session.read('auth/utils.py')).toEqual({ context: '', notice: '' });
  });
});
