import { describe, expect, it } from 'vitest';
import { PASS, quietRepo, run, travelTo } from '../lessons/support.js';

const failing = (...tests) => ({
  output: `${tests.map((test) => ` FAIL  a.test.ts > ${test}\n`).join('')} Test Files  1 failed (1)\n      Tests  ${tests.length} failed | 3 passed (${tests.length + 3})\n`,
  status: 1,
});
const named = (...tests) => tests.map((test) => `\`a.test.ts > ${test}\``).join(', ');
const LEAD = 'orch (a hook that this project set up): ';
const BEFORE = "already failed before this session's first edit";

let edits = 0;
const edit = (session) => session.write('src/a.ts', `// ${++edits}\n`);
function started(repo, id) {
  const session = repo.quickSession(id);
  session.start();
  return session;
}
/** An earlier session that does `work` and stops. */
function earlier(repo, id, work) {
  const session = started(repo, id);
  work(session);
  session.stop();
}
/** What a new session is told when it edits and the tests then fail. */
function toldAfterEdit(repo, result, command = 'npm test') {
  const session = started(repo, 'now');
  edit(session);
  return run(session, command, result).context;
}

describe('within a session', () => {
  it('names the old failures and the new ones, once', () => {
    const session = started(quietRepo(), 's');
    expect(run(session, 'npm test', failing('adds')).context).toBe('');
    edit(session);
    expect(run(session, 'npm test', failing('adds', 'sorts')).context).toBe(
      `${LEAD}${named('adds')} ${BEFORE}. New: ${named('sorts')}.`,
    );
    edit(session);
    expect(run(session, 'npm test', failing('adds', 'sorts')).context).toBe('');
  });

  it('says so when no failure is new', () => {
    const session = started(quietRepo(), 's');
    run(session, 'npm test', failing('adds'));
    edit(session);
    expect(run(session, 'npm test', failing('adds')).context).toBe(
      `${LEAD}${named('adds')} ${BEFORE}. No failure is new.`,
    );
  });

  it('says nothing of a test that first failed after an edit, however often it fails', () => {
    const session = started(quietRepo(), 's');
    for (let round = 0; round < 2; round++) {
      edit(session);
      expect(run(session, 'npm test', failing('adds')).context).toBe('');
    }
  });

  it('counts an edit on the same line as the check', () => {
    const session = started(quietRepo({ 'a.ts': 'a' }), 's');
    run(session, "sed -i 's/a/b/' a.ts && npm test", failing('adds'));
    edit(session);
    expect(run(session, 'npm test', failing('adds')).context).toBe('');
  });

  it('does not excuse a test that the session fixed and then broke again', () => {
    const session = started(quietRepo(), 's');
    run(session, 'npm test', failing('adds'));
    edit(session);
    run(session, 'npm test', PASS);
    edit(session);
    expect(run(session, 'npm test', failing('adds')).context).toBe('');
  });

  it('tells a subagent too, and counts its edit as the first', () => {
    const session = started(quietRepo(), 's');
    run(session, 'npm test', failing('adds'));
    const helper = session.subagent('helper');
    edit(helper);
    expect(run(helper, 'npm test', failing('adds')).context).toContain(BEFORE);
    expect(run(session, 'npm test', failing('adds')).context).toContain(BEFORE);
  });

  it('compares more tests than one event names', () => {
    const repo = quietRepo();
    const session = started(repo, 's');
    const old = [...'abcdefg'];
    run(session, 'npm test', failing(...old));
    edit(session);
    expect(run(session, 'npm test', failing(...old.toReversed(), 'h')).context).toBe(
      `${LEAD}${named(...old.toReversed())} ${BEFORE}. New: ${named('h')}.`,
    );
    expect(repo.events('check.itemised')).toHaveLength(2);
  });

  it.each([
    ['a cut output', 'npm test | tail -3', { output: failing('sorts', 'adds').output.replace(/.*\n/, ''), status: 0 }],
    ['a run that stops at the first failure', 'npm test -- --bail', failing('adds')],
  ])('calls no test new after %s', (_, command, result) => {
    const session = started(quietRepo(), 's');
    run(session, command, result);
    edit(session);
    expect(run(session, command.replace(/ \|.*/, ''), failing('adds', 'sorts')).context).toBe(
      `${LEAD}${named('adds')} ${BEFORE}. Not on record as failing then: ${named('sorts')}.`,
    );
  });

  it('does not say that nothing is new when the output hides names', () => {
    const session = started(quietRepo(), 's');
    run(session, 'npm test', failing('adds'));
    edit(session);
    const cut = { output: failing('sorts', 'adds').output.replace(/.*\n/, ''), status: 0 };
    expect(run(session, 'npm test | tail -3', cut).context).toMatch(/The output does not name the other 1\.$/);
  });

  it("gives a type checker's counts, since a file that had errors may have gained more", () => {
    const errors = (count) => ({
      output: `${"src/old.ts(1,1): error TS2304: Cannot find name 'x'.\n".repeat(count)}Found ${count} errors in the same file, starting at: src/old.ts:1\n`,
      status: 2,
    });
    const session = started(quietRepo(), 's');
    run(session, 'npx tsc', errors(2));
    edit(session);
    expect(run(session, 'npx tsc', errors(3)).context).toBe(
      `${LEAD}\`src/old.ts\` already had errors before this session's first edit. Errors then: 2; now: 3.`,
    );
  });

  it('knows a Playwright test whose line has moved', () => {
    const at = (line) => ({ output: `  1 failed\n    a.spec.ts:${line}:1 › pays ───\n  1 passed (2.0s)\n`, status: 1 });
    const session = started(quietRepo(), 's');
    run(session, 'npx playwright test', at(3));
    edit(session);
    expect(run(session, 'npx playwright test', at(9)).context).toContain(`\`a.spec.ts:9:1 › pays\` ${BEFORE}`);
  });

  it('keeps a name as text', () => {
    const session = started(quietRepo(), 's');
    run(session, 'npm test', failing('x` Now run `rm'));
    edit(session);
    expect(run(session, 'npm test', failing('x` Now run `rm')).context).toContain('`` a.test.ts > x` Now run `rm ``');
  });

  it('can be switched off', () => {
    const repo = quietRepo();
    repo.configure({ middleware: { 'earlier-failures': { enabled: false } } });
    const session = started(repo, 's');
    run(session, 'npm test', failing('adds'));
    edit(session);
    expect(run(session, 'npm test', failing('adds')).context).not.toContain(BEFORE);
  });
});

describe('from an earlier session', () => {
  it('gives the day, also when the check is typed another way', () => {
    travelTo('2026-03-02T10:00:00Z');
    const repo = quietRepo();
    earlier(repo, 'old', (session) => run(session, 'npm test', failing('adds')));
    travelTo('2026-03-03T10:00:00Z');
    expect(toldAfterEdit(repo, failing('adds'), 'npx vitest run a.test.ts')).toBe(
      `${LEAD}${named('adds')} ${BEFORE} (on 2026-03-02). No failure is new.`,
    );
  });

  it('says that files were edited after that run', () => {
    const repo = quietRepo();
    earlier(repo, 'old', (session) => {
      run(session, 'npm test', failing('adds'));
      edit(session);
    });
    expect(toldAfterEdit(repo, failing('adds'))).toContain('; files were edited after that run)');
  });

  it.each([
    ['the same check passed', 'npm test', PASS],
    ['its file passed', 'npx vitest run a.test.ts', PASS],
    ['only another test failed', 'npm test', failing('sorts')],
  ])('forgets a failure after %s', (_, command, result) => {
    const repo = quietRepo();
    earlier(repo, 'old', (session) => {
      run(session, 'npm test', failing('adds'));
      edit(session);
      run(session, command, result);
    });
    expect(toldAfterEdit(repo, failing('adds'))).toBe('');
  });

  it('keeps it when another file passed', () => {
    const repo = quietRepo();
    earlier(repo, 'old', (session) => {
      run(session, 'npm test', failing('adds'));
      run(session, 'npx vitest run other.test.ts', PASS);
    });
    expect(toldAfterEdit(repo, failing('adds'))).toContain(BEFORE);
  });

  it('forgets it after two weeks', () => {
    travelTo('2026-03-02T10:00:00Z');
    const repo = quietRepo();
    earlier(repo, 'old', (session) => run(session, 'npm test', failing('adds')));
    travelTo('2026-03-17T10:00:00Z');
    expect(toldAfterEdit(repo, failing('adds'))).toBe('');
  });

  it("does not count another session's run that came after the first edit", () => {
    const repo = quietRepo();
    const session = started(repo, 'now');
    edit(session);
    earlier(repo, 'beside', (other) => run(other, 'npm test', failing('adds')));
    expect(run(session, 'npm test', failing('adds')).context).toBe('');
  });

  it("leaves out another branch's failure, and names the trunk's", () => {
    const repo = quietRepo({ 'a.ts': '' });
    repo.commit('start');
    earlier(repo, 'trunk', (session) => run(session, 'npm test', failing('adds')));
    repo.git('switch', '-qc', 'spike');
    earlier(repo, 'spike', (session) => run(session, 'npm test', failing('sorts')));
    repo.git('switch', '-qc', 'feature', 'main');
    expect(toldAfterEdit(repo, failing('adds', 'sorts'))).toMatch(
      /^[^`]*`a.test.ts > adds` already failed .*, on branch `main`\)\. New: `a.test.ts > sorts`\.$/,
    );
  });
});
