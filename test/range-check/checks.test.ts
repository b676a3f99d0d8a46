import { describe, expect, it } from 'vitest';
import { Branch, follow, judged, kindsOf } from './support.js';

/** `edit [FILE]`, `+COMMAND` passes, `-COMMAND` fails, and `$COMMAND` really runs. */
function played(script: string) {
  const branch = Branch.of();
  for (const step of script.split(' > ')) {
    if (step.startsWith('edit')) branch.edit(step.slice(5) || undefined);
    else if (step.startsWith('+')) branch.pass(step.slice(1));
    else if (step.startsWith('-')) branch.fail(step.slice(1));
    else branch.sh(step.slice(1));
  }
  return branch.commit();
}

const [FAILED, STALE] = ['check-failed', 'check-stale'];

describe('a failure', () => {
  it.each([
    ['edit > -npm test', [FAILED]],
    ['edit > +npm test > -npm test', [FAILED]],
    ['edit > -npm test > edit', [FAILED]],
    ['edit > -npm test > +npm test -- login', [FAILED]],
    ['edit > -npm test > +npx vitest run src/a.test.ts', [FAILED]],
    ['edit > -npm test > +npm run lint', [FAILED]],
    ['edit > -npm test > edit > +npm test | tail -1', [FAILED]],
    ['edit > -npx playwright test > +npm test', [FAILED]],
    ['edit > -cd api && pytest > +npm test', [FAILED]],
    ['edit > -ruff check . > +flake8', [FAILED]],
    ['edit > -cargo test --all-features > +cargo test', [FAILED]],
    ['edit > -npm test -- --coverage > +npm test', [FAILED]],
    ['edit > -cargo clippy > +cargo fmt > +cargo test', [FAILED]],
    ['edit > -cargo fmt --check > +cargo test', [FAILED]],
    ['edit > -mypy src > edit > +pytest', [FAILED]],
    ['edit > -pytest api/test_a.py > edit > +ruff check .', [FAILED]],
    ['edit > -npm test > edit > +pnpm run test', []],
    ['edit > -pytest -x > edit > +uv run pytest -q', []],
    ['edit > -npx vitest run src/a.test.ts > edit > +npm test', []],
    ['edit > -go test ./pkg/a > edit > +go test ./...', []],
    ['edit > -cargo test typo > edit > +cargo test', []],
    ['edit > -pytest > +make test-unit', []],
    ['edit > -npx eslint . > edit > +npm run lint', []],
    ['edit > -npx eslint . > edit > +npx eslint . --fix', []],
    ['edit > -cargo fmt --check > +cargo fmt > edit > +cargo test', []],
    ['edit > -npm run format:check > +npx prettier --write . > edit > +npm test', []],
    ['edit > -npx tsc --noEmit src/a.ts > +npm test', []],
    ['edit > -npx tsc > edit > +npx tsc | head > +npm test', []],
    ['edit t.test.ts > -npx vitest run t.test.ts > $rm t.test.ts', []],
    ['edit > +npm test > -git stash && npm test; git stash pop', []],
    ['edit > +npm test > edit x.ts > -npm test > $rm x.ts', []],
  ])('%s gives %j', (script, kinds) => {
    expect(kindsOf(judged(played(script).repo).findings)).toEqual(kinds);
  });

  it('only warns where the project may have another way to run it, or it can never pass', () => {
    expect(judged(played('edit > -pytest > +make test-unit').repo).warnings).toMatchObject([
      { kind: FAILED, message: expect.stringContaining('"make test-unit" passed on the tip') },
    ]);
    expect(judged(played('edit > -npx tsc src/a.ts > +npm test').repo).warnings).toMatchObject([
      { kind: FAILED, fix: expect.stringContaining("run the project's type check") },
    ]);
  });

  it('on the tip is not settled by a later pass on other content', () => {
    const branch = Branch.of().edit('src/a.ts', 'bad\n').fail().edit().pass().edit('src/a.ts', 'bad\n').commit();
    expect(kindsOf(judged(branch.repo).findings)).toEqual([FAILED]);
  });
});

describe('a pass', () => {
  it.each([
    ['edit > +npm test', []],
    ['$ls', []],
    ['edit > $git checkout src/a.ts', []],
    ['edit README.md', []],
    ['+npx vitest run src/a.test.ts > edit > +npm test', []],
    ['+npm run lint > +npm run build > edit > +npm test', []],
    ['+npm run test:unit > edit > +npm test', []],
    ['+cd api && pytest > edit > +npm test', []],
    ['+ruff check . > edit > +pytest tests/', []],
    ['+pytest tests/ > edit > +pytest tests/test_a.py', [STALE]],
    ['edit', [STALE]],
    ['edit > +npx tsc | head', [STALE]],
    ['edit > +npm test > edit', [STALE]],
    ['edit > +npm test > edit README.md', [STALE]],
    ['+npm test > +npm run lint > +npx vitest run src/a.test.ts > edit', [STALE]],
    ['+npm test > edit > +npm run lint', [STALE]],
    ['+npx vitest run src/a.test.ts > edit > +npm run lint', [STALE]],
    ['+npm test > edit > +npm test -- login', [STALE]],
    ['+cargo test > edit > +cargo test -p api', [STALE]],
    ['+cd api && pytest > edit api/a.py > +npm test', [STALE]],
    ['edit > +git stash && npm test && git stash pop', [STALE]],
  ])('%s gives %j', (script, kinds) => {
    expect(kindsOf(judged(played(script).repo).findings)).toEqual(kinds);
  });

  it("ends with a person's later commit, and a run by an agent and the quoted step clear that", () => {
    const branch = played('edit > +npm test');
    const { repo } = branch;
    repo.write('src/b.ts', 'by a person\n');
    repo.commit();
    const [stale] = judged(repo).findings;
    expect(stale.message).toContain('No later agent edit is on record');
    follow(branch.pass().repo, stale.fix);
    expect(judged(repo.clone(), 'origin/main..HEAD')).toEqual({ findings: [], warnings: [] });
  });

  it('names the uncommitted file that keeps it from being of the tip', () => {
    const branch = Branch.of();
    branch.repo.write('notes.txt', 'mine\n');
    branch.edit().pass().sh('git add src .orchestration && git commit -qm work');
    expect(judged(branch.repo).findings).toMatchObject([
      { kind: STALE, fix: expect.stringContaining('Uncommitted here: notes.txt.') },
    ]);
    const { ok, warnings } = branch.repo.json('check');
    expect([ok, warnings[0].message]).toEqual([true, expect.stringContaining('as CI sees them')]);
  });

  it('without a fingerprint goes by the recorded edits, and says so', () => {
    // No fingerprint is stored while a file of secrets is uncommitted.
    const { repo } = played('edit .env > edit > +npm test');
    expect(repo.events('check.fingerprinted')).toEqual([]);
    expect(judged(repo)).toMatchObject({ findings: [], warnings: [{ subject: 'unproven' }] });
    repo.write('src/a.ts', 'by a person\n');
    repo.commit();
    expect(kindsOf(judged(repo).findings)).toEqual([STALE]);
    expect(kindsOf(judged(played('edit .env > +npm test > edit').repo).findings)).toEqual([STALE]);
  });
});

describe('what follows the last commit', () => {
  const COMMIT = 'git add -A && git commit -qm work';

  it('is a finding here as in CI until it is committed, and the step commits it', () => {
    const { repo, session } = Branch.of().edit().sh(COMMIT).pass();
    session.stop();
    expect(repo.git('status', '--porcelain')).toBe('');
    const [here] = repo.json('check').findings;
    expect(here).toMatchObject({ kind: STALE, fix: expect.stringContaining('This clone has what clears it') });
    expect(kindsOf(judged(repo.clone(), 'origin/main..HEAD').findings)).toEqual([STALE]);
    follow(repo, here.fix);
    expect([judged(repo).findings, judged(repo.clone(), 'origin/main..HEAD').findings]).toEqual([[], []]);
  });

  it('is a finding here alone if it failed, which says that CI cannot see it', () => {
    const { repo } = Branch.of().edit().pass().sh(COMMIT).fail();
    expect(judged(repo).findings).toMatchObject([{ kind: FAILED, message: expect.stringContaining('CI does not') }]);
    expect(judged(repo.clone(), 'origin/main..HEAD').findings).toEqual([]);
  });

  it('only warns while it may be about uncommitted files', () => {
    const { repo } = Branch.of().edit().pass().sh(COMMIT).edit().fail('npm run lint');
    expect(judged(repo)).toMatchObject({ findings: [], warnings: [{ kind: FAILED }] });
  });

  it('is not needed where the shell made the commit depend on the pass', () => {
    const inCi = ({ repo }: Branch) => kindsOf(judged(repo.clone(), 'origin/main..HEAD').findings);
    const shipped = (check: string) => Branch.of().edit().sh(`${check} ${COMMIT}`, COMMIT);
    for (const check of ['npm test;', 'npm test | tail &&', 'npm test && ./bump.sh &&'])
      expect(inCi(shipped(check)), check).toEqual([STALE]);
    const [extended, remade] = [shipped('npm test &&'), shipped('npm test &&')];
    expect(inCi(extended)).toEqual([]);
    extended.repo.write('src/b.ts', 'by a person\n');
    extended.repo.git('commit', '-qam', 'more');
    remade.repo.write('src/b.ts', 'by a person\n');
    remade.repo.env.GIT_COMMITTER_DATE = '2040-01-01T00:00:00Z';
    remade.repo.git('commit', '-qa', '--amend', '--no-edit');
    expect([inCi(extended), inCi(remade)]).toEqual([[STALE], [STALE]]);
  });

  it('includes all the work, when the commit left the ledger out', () => {
    const { repo, session } = Branch.of().edit().sh('git commit -qam work');
    session.stop();
    expect(kindsOf(repo.json('check').findings)).toEqual([STALE]);
  });
});
