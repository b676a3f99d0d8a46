import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { current, error, FAIL, FILE, type OK, PASS, quietRepo, run, travelTo } from './support.js';

const BAD = error('');
const TYPE_ERROR = error('src/a.ts(1,1): error TS2304: Cannot find name', 2);
const GO_FAIL = error('--- FAIL: TestLogin (0.00s)\nFAIL\nFAIL\tshop/auth\t0.1s\n');

/** A command and its result, the edit of a file, or `NEXT` for a new session. */
type Step = [command: string, result?: typeof OK] | string;

function after(...steps: Step[]) {
  const repo = quietRepo();
  let session = repo.quickSession();
  for (const [at, step] of steps.entries()) {
    if (step === 'NEXT') session = repo.quickSession(`s${at}`);
    else if (typeof step === 'string') session.write(step, String(at));
    else run(session, ...step);
  }
  return repo;
}

const failing = (repo: Repo) => [...current(repo).body.matchAll(/`(.+?)` has failed since/g)].map(([, name]) => name);
const times = (count: number, ...steps: Step[]) => Array.from({ length: count }, () => steps).flat();

describe('a failure', () => {
  it.each([
    ['cargo fmt --check', 'cargo fmt'],
    ['cargo fmt --all -- --check', 'cargo fmt --all && git diff --stat'],
    ['npx prettier --check .', 'npx prettier --write src/a.ts'],
    ['npx prettier --check .', 'npm run format'],
    ['npm run format:check', 'pnpm prettier -w .'],
    ['uv run ruff format --check', 'uv run ruff format'],
    ['ruff check .', 'ruff check --fix . | tail'],
    ['black --check .', 'make fmt'],
    ['black --check src', 'python -m black src'],
    ['npx biome ci', 'npx biome check --write'],
    ['npx eslint .', 'npm run lint:fix'],
    ['dotnet format --verify-no-changes', 'dotnet format'],
    ['npx eslint src', 'npm run lint'],
    ['golangci-lint run', 'mise run lint'],
    ['cd web && npx tsc --noEmit', 'npm run typecheck'],
    ['npm run lint:fix', 'npm run lint'],
    ['go vet ./internal/...', 'go vet ./...'],
    ['pytest', 'uv run pytest -x'],
    ['cargo test -p core', 'cargo test --workspace'],
    ['yarn workspace web test', 'yarn test'],
  ])('of %s is over after %s', (check, then) => {
    const repo = after([check, BAD]);
    expect(failing(repo)).toEqual([check]);
    run(repo.quickSession('later'), then);
    expect(failing(repo)).toEqual([]);
  });

  it.each([
    ['cargo clippy', 'cargo fmt'],
    ['cargo fmt --check', 'cargo clippy'],
    ['npx eslint .', 'npx prettier --write .'],
    ['npx prettier --check .', 'npx prettier src/a.ts'],
    ['npx prettier --check .', 'git commit -m "fix format"'],
    ['ruff check .', 'ruff format .'],
    ['ruff check .', 'npm run lint'],
    ['npm run lint', 'npx eslint src/a.ts'],
    ['npm test', 'npm run lint:fix'],
    ['npm test', 'npm test -- login'],
    ['npm test', 'cd web && npm test'],
    ['npm run test:e2e', 'npm test'],
    ['npx playwright test', 'npm test'],
    ['go test ./...', 'go test -short ./...'],
    ['go test -tags=integration ./...', 'go test ./...'],
    ['pytest', 'pytest -m "not slow"'],
    ['pytest tests/', 'pytest tests/unit'],
    ['python manage.py test', 'python manage.py test shop.tests'],
    ['pnpm --filter api test', 'pnpm --filter web test'],
    ['npm test', 'git stash && npm test; git stash pop'],
  ])('of %s stands after %s', (check, then) => expect(failing(after([check, BAD], [then]))).toEqual([check]));

  // biome-ignore format: a table
  it.each<[string, ...Step[]]>([
    ['of one file', ['npx tsc --noEmit src/a.ts', TYPE_ERROR]],
    ['of one file, however often', ...times(2, ['npx tsc src/a.ts', TYPE_ERROR], 'NEXT')],
    ['of one test', ['go test ./auth -run TestLogin', GO_FAIL]],
    ['of one folder, where there is a wider check', ['make test'], ['go test ./auth', GO_FAIL]],
    ['that its own line went on to format', ['cargo fmt --check || cargo fmt', { output: 'Diff in /a.rs:1:\n-a\n+b', status: 0 }]],
    ['in a file that was then edited', ['npx tsc', TYPE_ERROR], 'src/a.ts'],
    ['whose test then passed by itself', ['npm test', FAIL], 'a.ts', ['npm test -- a.test.ts', PASS]],
    ['whose test then passed by name', ['go test ./...', GO_FAIL], 'a.go', ['go test ./auth -run TestLogin']],
    ['to build what was then tested', ['go build ./...', BAD], 'a.go', ['go test ./...']],
    ['of a suite, once all of them pass', ['make test-integration', BAD], 'a.go', ['make test-ci']],
    ['of a one-off that three sessions did not repeat', ['npx tsc', BAD], ...times(3, 'NEXT', ['npm test', PASS])],
  ])('%s is not shown', (_, ...steps) => expect(failing(after(...steps))).toEqual([]));

  it.each([
    ['dotenv -e .env.test -- vitest run', 'dotenv … vitest'],
    ['docker compose exec web sh -c "pytest -x"', 'docker compose exec … pytest'],
  ])('of %s names the tool behind the launcher', (check, name) => expect(failing(after([check, BAD]))).toEqual([name]));

  it('is shown once for commands that differ only in their flags', () => {
    expect(failing(after(['go test ./...', BAD], ['go test -count=1 ./...', BAD]))).toEqual(['go test -count=1 ./...']);
  });

  it('of a usual check fades after ten sessions, or 14 days of other work', () => {
    travelTo('2030-01-01');
    const usual: Step[] = [['npm test', PASS], 'NEXT', ['npm test', FAIL]];
    const [busy, slow] = [after(...usual, ...times(9, 'NEXT', ['npm run lint'])), after(...usual)];
    expect(failing(busy)).toEqual(['npm test']);
    run(busy.quickSession('tenth'), 'npm run lint');
    expect(failing(busy)).toEqual([]);
    travelTo('2030-01-16');
    expect(failing(slow)).toEqual(['npm test']);
    run(slow.quickSession('late'), 'ls');
    expect(failing(slow)).toEqual([]);
  });
});

describe('a failure on a branch', () => {
  function failingOn(branch: string, repo = quietRepo()) {
    repo.commit();
    repo.git('checkout', '-qB', branch);
    run(repo.quickSession('first'), 'npm test', FAIL);
    return repo;
  }

  it('is told only there, whatever passes elsewhere', () => {
    const repo = failingOn('feature');
    repo.commit();
    repo.git('checkout', '-qb', 'other');
    expect(repo.quickSession('other').start().context).not.toContain('has failed');
    run(repo.quickSession('other'), 'npm test', PASS);
    repo.commit();
    repo.git('checkout', '-qB', 'feature');
    expect(repo.quickSession('back').start().context).toContain('`npm test` has failed');
  });

  it('of the trunk ends when a fix is merged, and not before', () => {
    const repo = failingOn('main');
    repo.commit();
    repo.git('checkout', '-qb', 'fix');
    repo.quickSession('fix').write('a.ts', 'fixed');
    run(repo.quickSession('fix'), 'npm test', PASS);
    repo.commit();
    repo.git('checkout', '-q', 'main');
    expect(failing(repo)).toEqual(['npm test']);
    repo.git('merge', '-q', 'fix');
    expect(failing(repo)).toEqual([]);
  });

  it('leaves a tracked file sound when detached or merged, though not when it hides a failure', () => {
    const repo = Repo.create();
    repo.orch('init', '--track-lessons');
    failingOn('feature', repo).orch('replay');
    repo.commit();
    const check = () => repo.orch('replay', '--check').status;
    repo.git('checkout', '-q', '--detach');
    expect(check()).toBe(0);
    repo.git('checkout', '-qB', 'main');
    repo.git('branch', '-qD', 'feature');
    expect(check()).toBe(0);
    repo.orch('replay');
    expect(repo.read(FILE)).not.toContain('has failed');
    run(repo.quickSession('second'), 'npm test', FAIL);
    expect(check()).toBe(1);
  });
});

describe('a form that never works', () => {
  const LESSON = '`pytest` keeps failing here and has never passed; use `make test-unit`.';
  const tried: Step[] = [['pytest', BAD], ['make test-unit'], 'NEXT', 'a.py', ['pytest -q', BAD]];

  it('is a guardrail and no failure, told to an agent that is about to run it, until it passes', () => {
    const repo = after(...tried);
    expect(current(repo).body).toBe(
      `## Guardrails\n\n- ${LESSON}\n\n## How this project is checked\n\n- Tests: \`make test-unit\``,
    );
    const session = repo.quickSession('third');
    session.start();
    for (const other of ['pytest tests/test_a.py', 'uv run pytest --version', 'cd docs && pytest'])
      expect(run(session, other).context).toBe('');
    expect(run(session, 'pytest -x 2>&1 | tail', BAD).context).toContain(LESSON);
    run(session, 'pytest');
    expect(current(repo).body).not.toContain('never passed');
  });

  it('is one also where the other form passed first', () => {
    const repo = after(['make test-unit'], ['pytest', BAD], 'NEXT', ['pytest', BAD]);
    expect([current(repo).body.includes(LESSON), failing(repo)]).toEqual([true, []]);
  });

  it('is a failure again once a person retires the guardrail', () => {
    const repo = after(...tried);
    repo.orch('lessons', 'retire', 'command');
    expect(failing(repo)).toEqual(['pytest']);
  });

  // biome-ignore format: a table
  it.each<[string, ...Step[]]>([
    ['one session', ...times(3, ['pytest', BAD], ['make test-unit'])],
    ['a form that once passed', ['pytest'], ...tried],
    ['a suite that broke after the other form passed', ['make test-unit'], 'a.py', ...times(2, ['pytest', BAD], 'NEXT')],
    ['failures that an edit fixed', ...times(3, 'a.py', ['pytest', BAD], 'a.py', ['make test-unit'], 'NEXT')],
    ["the project's own broken script", ...times(3, ['npm run test:db', BAD], ['npm test'], 'NEXT')],
    ['a broken suite of its own', ...times(3, ['npx playwright test', BAD], ['npm test'], 'NEXT')],
    ['a suite of which a part passes', ...times(3, ['pytest', BAD], ['pytest tests/unit'], 'NEXT')],
    ['another linter', ...times(3, ['ruff check', BAD], ['black --check .'], 'NEXT')],
    ['another folder', ...times(3, ['cd api && pytest', BAD], ['make test-unit'], 'NEXT')],
  ])('is not made of %s', (_, ...steps) => expect(current(after(...steps)).body).not.toContain('never passed'));
});

describe('how this project is checked', () => {
  const listed = (...steps: Step[]) => current(after(...steps)).body.split('## How this project is checked\n\n')[1];

  it('names the usual commands by kind and folder, without near-duplicates and one-offs', () => {
    const usual: Step[] = [
      ['npm test'],
      ['npm run test:e2e'],
      ['npm run lint'],
      ['npm run lint:fix'],
      ['npx eslint src'],
      ['npm test -- a.test.ts'],
      ['cd api && source .venv/bin/activate && pytest'],
      ['pnpm --filter @shop/web build'],
    ];
    const once: Step[] = [
      ['npm run test -- --coverage'],
      ['npm run lint'],
      ['npm test'],
      ['npx tsc src/a.ts'],
      ['npx jest'],
    ];
    expect(listed(...times(4, ...usual, 'NEXT'), ...once)?.split('\n')).toEqual([
      '- Tests: `npm test`, `npm run test:e2e`',
      '- Lint: `npm run lint`',
      '- Build: `pnpm --filter @shop/web build`',
      '- Tests in `api`: `source .venv/bin/activate && pytest`',
    ]);
  });

  it('names no command that never passed, or that may load other code', () => {
    expect(listed(['npm test', FAIL], ['npx jest --config x.js'], ['LD_PRELOAD=x.so make lint'])).toBeUndefined();
  });
});

describe('the lesson on globs', () => {
  it.each([
    ['cat app/[slug]/page.tsx', 'as it did `app/[slug]/page.tsx`: quote'],
    ['gh api repos/a/b/pulls?per_page=100 | head', 'as it did `repos/a/b/pulls?per_page=100`: quote'],
    ['find src -name *.ts', 'as it did `*.ts`: quote'],
    ['grep "a.*b" docs/*.rst 2>/dev/null', 'as it did `docs/*.rst`: look for files'],
    ['ls a* b*', 'matches nothing: look for files'],
  ])('quotes what %s tripped on', (line, text) => {
    expect(current(after(...times(2, [line, error('(eval):1: no matches found: x')]))).body).toContain(text);
  });
});
