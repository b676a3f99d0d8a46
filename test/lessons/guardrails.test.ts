import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import {
  current,
  FAIL,
  FILE,
  guardrails,
  notFound,
  PASS,
  PYTHON_LESSON,
  quietRepo,
  run,
  stumbleOnPython,
  travelTo,
} from './support.js';

const INTENTS = '.orchestration/active_intents.yaml';
const intent = (scope: string) =>
  `active_intent_id: INT-1\nactive_intents:\n  - { id: INT-1, status: in_progress, owned_scope: [${scope}] }\n`;

/** The only guardrail has an id of its kind, a count of two, and evidence that is in the ledger. */
function expectRecurred(repo: Repo, kind: string, text: string, evidenceType: string) {
  const [guardrail, ...others] = guardrails(repo);
  expect(others).toEqual([]);
  expect(guardrail).toMatchObject({
    id: expect.stringMatching(`^${kind}-\\w+$`),
    count: 2,
    text: expect.stringContaining(text),
  });
  expect(guardrail?.evidence.length).toBeGreaterThanOrEqual(2);
  expect(repo.events(evidenceType).map(({ id }) => id)).toEqual(expect.arrayContaining(guardrail?.evidence ?? []));
  expect(current(repo).body.split('\n')).toContain(`- ${guardrail?.text}`);
}

function knowingPython() {
  const repo = quietRepo();
  for (const id of ['one', 'two']) stumbleOnPython(repo.quickSession(id));
  expect(guardrails(repo)).toHaveLength(1);
  return repo;
}

describe('the summary', () => {
  it('says what is failing, since its first failure in a row, until it passes', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    for (const [day, result] of [
      ['01', PASS],
      ['02', FAIL],
      ['03', FAIL],
    ] as const) {
      travelTo(`2030-01-${day}T10:00:00Z`);
      session.start();
      run(session, 'npm test 2>&1 | tail', { ...result, status: 0 });
    }
    expect(current(repo).body).toContain(
      '`npm test` has failed since 2030-01-02 10:00 UTC, 1 failing: `a.test.ts > adds`',
    );
    expect(repo.json('lessons').checks).toMatchObject([{ command: 'npm test', outcome: 'failed', flips: 0 }]);

    session.write('a.ts', 'fixed');
    run(session, 'npm test', PASS);
    expect(current(repo).body).toBe('## How this project is checked\n\n- Tests: `npm test`');
  });

  it('keeps a failure standing through a run with no clear outcome, and through a part passing', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    run(session, 'npm test', FAIL);
    run(session, 'npm test | head -1', { output: '> vitest run', status: 0 });
    run(session, 'npm test -- b.test.ts', PASS);
    expect(current(repo).body).toContain('`npm test` has failed since');
  });

  it('settles a failing part once the whole passes', () => {
    const repo = quietRepo();
    run(repo.quickSession(), 'npm test -- a.test.ts', FAIL);
    run(repo.quickSession(), 'npm test', PASS);
    expect(current(repo).body).not.toContain('Failing now');
  });

  it('takes npm run test for npm test', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    run(session, 'npm test', FAIL);
    run(session, 'npm run test:unit', PASS);
    expect(current(repo).body).toContain('Failing now');
    run(session, 'npm run test', PASS);
    expect(current(repo).body).not.toContain('Failing now');
  });

  it('no longer says that a check fails once it was run again after an edit and showed nothing', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    run(session, 'npx tsc | head', { output: 'a.ts(1,1): error TS2304: Cannot find name', status: 0 });
    run(session, 'npx tsc | grep b.ts');
    expect(current(repo).body).toContain('Failing now');
    session.write('a.ts', 'fixed');
    run(session, 'npx tsc | head');
    expect(current(repo).body).not.toContain('Failing now');
  });

  it('calls a check flaky when it flips with no edit between, by this session or another', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    run(session, 'npm test', FAIL);
    session.write('a.ts', 'one');
    run(session, 'npm test', PASS);
    repo.quickSession('other').write('b.ts', 'two');
    run(session, 'npm test', FAIL);
    expect(current(repo).body).not.toContain('flaky');
    run(session, 'npm test', PASS);
    expect(current(repo).body).toContain('`npm test` (flaky');
  });

  it('lists an intent from its change until a check of that folder gives a verdict, with the files changed since', () => {
    const repo = quietRepo({ [INTENTS]: intent('src') });
    const session = repo.quickSession();
    session.write('src/a.ts', 'one');
    run(session, 'npm test | head -1', { output: '> vitest run', status: 0 });
    expect(current(repo).body).toMatch(/not checked since\n\n- `INT-1` on [\d-]+: `src\/a.ts`/);
    run(session, 'npm test', PASS);
    expect(current(repo).lessons.unverified).toEqual([]);
    session.write('src/b.ts', 'two');
    repo.quickSession('other').write('src/c.ts', 'three');
    run(session, 'cd web && npm test', PASS);
    expect(current(repo).lessons.unverified).toMatchObject([{ intent: 'INT-1', files: ['src/b.ts', 'src/c.ts'] }]);
  });
});

describe('a command guardrail', () => {
  it('appears on the second failure, and retires when the failing form works', () => {
    const repo = quietRepo();
    stumbleOnPython(repo.quickSession('one'));
    expect(guardrails(repo)).toEqual([]);
    stumbleOnPython(repo.quickSession('two'));
    expectRecurred(repo, 'command', PYTHON_LESSON, 'tool.completed');
    run(repo.quickSession('three'), 'python other.py');
    expect(guardrails(repo)).toEqual([]);
  });

  it('retires when the working form cannot start', () => {
    const repo = knowingPython();
    run(repo.quickSession('three'), 'python3 tool.py', notFound('python3'));
    expect(guardrails(repo)).toEqual([]);
  });

  it('lasts while the working form is used, and retires 90 days after', () => {
    travelTo('2030-01-01');
    const repo = knowingPython();
    travelTo('2030-03-01');
    run(repo.quickSession('march'), 'python3 other.py');
    travelTo('2030-05-01');
    run(repo.quickSession('may'), 'ls');
    expect(guardrails(repo)).toHaveLength(1);
    travelTo('2030-06-15');
    run(repo.quickSession('june'), 'ls');
    expect(guardrails(repo)).toEqual([]);
  });

  it('is told once to each agent that is about to repeat the command, and holds nothing', () => {
    const session = knowingPython().quickSession('three');
    session.start();
    expect(run(session, 'python3 a.py; echo python').context).toBe('');
    const told = run(session, 'ls && python b.py', notFound('python'));
    expect(told.context).toContain(PYTHON_LESSON);
    expect(told.decision).toBeUndefined();
    expect(run(session, 'python c.py', notFound('python')).context).toBe('');
    expect(run(session.subagent('a1'), 'python d.py', notFound('python')).context).toContain(PYTHON_LESSON);
  });

  it('is no longer told once a person retires it', () => {
    const repo = knowingPython();
    const session = repo.quickSession('three');
    session.start();
    expect(repo.orch('lessons', 'retire', guardrails(repo)[0]?.id ?? '').status).toBe(0);
    expect(run(session, 'python b.py', notFound('python')).context).toBe('');
  });
});

describe('other guardrails', () => {
  it('name a file whose edits broke a check twice, until three edits in a row leave it passing', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    let version = 0;
    const tryEdit = (result: typeof PASS) => {
      session.write('src/schema.ts', String(version++));
      run(session, 'npm test', result);
    };
    for (const result of [PASS, FAIL, FAIL, PASS]) tryEdit(result);
    expect(guardrails(repo)).toEqual([]);
    tryEdit(FAIL);
    expectRecurred(repo, 'fragile', 'After editing `src/schema.ts`, run `npm test`', 'tool.completed');
    for (const result of [PASS, PASS, PASS]) tryEdit(result);
    expect(guardrails(repo)).toHaveLength(1);
    tryEdit(PASS);
    expect(guardrails(repo)).toEqual([]);
  });

  it('do not blame a test that was written to fail first', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    for (const round of ['1', '2', '3']) {
      session.write('a.ts', round);
      run(session, 'npm test', PASS);
      session.write('a.test.ts', round);
      run(session, 'npm test', FAIL);
    }
    expect(guardrails(repo)).toEqual([]);
  });

  it('name a folder that an intent was twice refused, until the scope is widened and used', () => {
    const repo = quietRepo({ [INTENTS]: intent('src') });
    const session = repo.quickSession();
    session.write('docs/a.md', 'x');
    expect(guardrails(repo)).toEqual([]);
    session.write('docs/b.md', 'x');
    expectRecurred(repo, 'scope', '`INT-1` does not own `docs/a.md`, `docs/b.md`', 'tool.refused');
    repo.write(INTENTS, intent('src, docs'));
    session.write('docs/a.md', 'x');
    expect(guardrails(repo)).toEqual([]);
  });

  it('name a file that twice changed under an agent, until 30 days pass without that', () => {
    travelTo('2030-01-01');
    const repo = quietRepo({ 'shared.ts': 'start' });
    const collide = (id: string) => {
      const session = repo.quickSession(id);
      session.read('shared.ts');
      repo.write('shared.ts', `changed under ${id}`);
      expect(session.write('shared.ts', 'mine').decision).toBe('deny');
    };
    collide('one');
    expect(guardrails(repo)).toEqual([]);
    collide('two');
    expectRecurred(repo, 'collision', '`shared.ts` keeps changing', 'tool.refused');
    travelTo('2030-02-05');
    run(repo.quickSession('later'), 'ls');
    expect(guardrails(repo)).toEqual([]);
  });

  it('state a delegation preference while it stands', () => {
    const repo = Repo.create();
    repo.orch('prefs', 'set', 'exploration', 'always');
    const evidence = repo.events('preference.set').map(({ id }) => id);
    expect(repo.json('lessons').guardrails).toMatchObject([{ id: 'preference-exploration', evidence }]);
    expect(repo.read(FILE)).toContain('Always delegate longer exploration');
    repo.orch('prefs', 'clear', 'exploration');
    expect(guardrails(repo)).toEqual([]);
  });
});
