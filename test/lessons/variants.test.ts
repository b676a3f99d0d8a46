import { describe, expect, it } from 'vitest';
import { current, error, FAIL, guardrails, notFound, type OK, PASS, quietRepo, run } from './support.js';

const PYTEST_PASS = { output: '===== 4 passed in 0.12s =====', status: 0 };
const PYTEST_FAIL = error('FAILED tests/test_a.py::test_a - assert 1\n===== 1 failed, 3 passed in 0.12s =====');
const noScript = (name: string) => error(`npm error Missing script: "${name}"`);
const CRASH = error('Something went wrong');

type Call = [command: string, result?: typeof OK];

/** Two sessions make the same calls. `ROOT` stands for the project's absolute path. */
function after(calls: Call[]) {
  const repo = quietRepo({ 'web/package.json': '{}', 'a.ts': '' });
  for (const id of ['one', 'two']) {
    const session = repo.quickSession(id);
    for (const [command, result] of calls) {
      if (command === 'EDIT') session.write('a.ts', id);
      else run(session, command.replace('ROOT', repo.root), result);
    }
  }
  return repo;
}

const taught = (calls: Call[]) => guardrails(after(calls)).map(({ text }) => text);

// biome-ignore format: one case a line
const LESSONS: [string, ...Call[]][] = [
  ['`python` fails here (command not found); use `python3`.', ['python a.py', notFound('python')], ['python3 a.py']],
  ['`python` fails here (command not found); use `python3`.', ['python a.py', notFound('python')], ['which python3'], ['ls /usr/bin'], ['cat a.py'], ['python3 a.py']],
  ['`python` fails here (command not found); use `python3`.', ['python -m pytest -q | tail', { ...notFound('python'), status: 0 }], ['python3 -m pytest -q', PYTEST_FAIL]],
  ['`pytest` fails here (command not found); use `uv run pytest`.', ['pytest tests/', notFound('pytest')], ['uv run pytest tests/', PYTEST_PASS]],
  ['`pytest` fails here (command not found); use `python -m pytest`.', ['pytest', notFound('pytest')], ['python -m pytest', PYTEST_PASS]],
  ['`pytest` fails here (command not found); use `.venv/bin/pytest`.', ['pytest', notFound('pytest')], ['.venv/bin/pytest', PYTEST_PASS]],
  ['`pytest` fails here (command not found); use `source .venv/bin/activate && pytest`.', ['pytest', notFound('pytest')], ['(source .venv/bin/activate && pytest)', PYTEST_PASS]],
  ['`pytest` fails here (missing module); use `PYTHONPATH=src pytest`.', ['pytest', error("ModuleNotFoundError: No module named 'app'")], ['PYTHONPATH=src pytest', PYTEST_PASS]],
  ['`npm test` fails here; use `pnpm test`.', ['npm test', CRASH], ['pnpm test', PASS]],
  ['`npm test` fails here; use `TZ=UTC npm test`.', ['npm test', FAIL], ['TZ=UTC npm test', PASS]],
  ['`npm test` fails here; use `npm test -- --runInBand`.', ['npm test', FAIL], ['npm test -- --runInBand', PASS]],
  ['`npm test` fails here (no such script); use `npm run test:unit`.', ['npm test', noScript('test')], ['npm run'], ['npm run test:unit', PASS]],
  ['`npm run migrate` fails here (no such script); use `npm run db:migrate`.', ['npm run migrate', noScript('migrate')], ['npm run db:migrate']],
  ['`npm install` fails here; use `npm install --legacy-peer-deps`.', ['npm install', error('npm error code ERESOLVE')], ['npm install --legacy-peer-deps']],
  ['`npm test` fails at the root (no such script); use `cd web && npm test`.', ['npm test', noScript('test')], ['cd web && npm test', PASS]],
  ['`cd web && npm test` fails here (no such script); use `npm test`.', ['cd web && npm test', noScript('test')], ['cd ROOT && npm test', PASS]],
  ['`docker-compose` fails here (command not found); use `docker compose`.', ['docker-compose up -d', notFound('docker-compose')], ['docker compose up -d']],
  ['`rg` fails here (command not found); use `grep -r`.', ['rg login src', notFound('rg')], ['grep -r login src']],
  ['`gh pr diff --stat` fails here (arguments not accepted); use `gh pr diff --name-only`.', ['gh pr diff 4 --stat', error('unknown flag: --stat')], ['gh pr diff 4 --name-only']],
  ["The shell rejects a glob that matches nothing, as it did `--include=*.go`: quote any word that it must not expand.", ['grep -r x --include=*.go', error('(eval):1: no matches found: --include=*.go')]],
  ["The shell rejects `echo ===` and drops the rest of the line: quote it, as in `echo '==='`.", ['ls; echo ===; ls web', error('(eval):1: == not found')]],
];

// biome-ignore format: one case a line
const NO_LESSONS: [string, ...Call[]][] = [
  ['a pass after an edit', ['npm test', FAIL], ['EDIT'], ['CI=1 npm test', PASS]],
  ['a pass after an install', ['npm test', FAIL], ['npm install'], ['CI=1 npm test', PASS]],
  ['a plain rerun', ['npm test', FAIL], ['npm test', PASS], ['CI=1 npm test', PASS]],
  ['a louder rerun', ['pytest', PYTEST_FAIL], ['pytest -v', PYTEST_PASS]],
  ['a narrower filter', ['pytest', PYTEST_FAIL], ['pytest -k login', PYTEST_PASS]],
  ['a marker', ['pytest', PYTEST_FAIL], ['pytest -m unit', PYTEST_PASS]],
  ['one file', ['npm test', FAIL], ['npm test -- b.test.ts', PASS]],
  ['one test by name', ['npm test', FAIL], ['npm test -- login', PASS]],
  ['one file behind a flag', ['npx vitest', FAIL], ['npx vitest --run src/b.test.ts', PASS]],
  ['rewritten snapshots', ['npm test', FAIL], ['npm test -- -u', PASS]],
  ['another package passing', ['npm test', FAIL], ['cd web && npm test', PASS]],
  ['another kind of check', ['pytest src', PYTEST_FAIL], ['ruff check src', { output: 'All checks passed!', status: 0 }]],
  ['another script', ['npm run deploy', noScript('deploy')], ['npm run clean']],
  ['an install after a missing script', ['npm test', noScript('test')], ['npm install']],
  ['reading the script that crashed', ['node a.js', CRASH], ['cat a.js']],
  ['deleting the script that crashed', ['node a.js', CRASH], ['rm a.js']],
  ['looking for the program', ['python', notFound('python')], ['which python']],
  ['installing the program', ['pytest', notFound('pytest')], ['pip install pytest']],
  ['asking for help', ['./deploy', CRASH], ['./deploy --help']],
  ['a wrapper that hides the failure', ['npm test', FAIL], ['rtk err npm test', PASS]],
  ['a swallowed status', ['./deploy', CRASH], ['./deploy || true']],
  ['a status lost in a pipe', ['./deploy', CRASH], ['./deploy --all | tail', { ...CRASH, status: 0 }]],
  ['sudo', ['docker ps', error('permission denied while trying to connect to the Docker daemon')], ['sudo docker ps']],
  ['skipped hooks', ['git push', CRASH], ['HUSKY=0 git push']],
  ['force', ['git push', CRASH], ['git push --force-with-lease']],
  ['a secret', ['./deploy', CRASH], ['API_TOKEN=abcd1234efgh5678 ./deploy']],
];

describe('a failure and what worked next', () => {
  it.each(LESSONS)('teach that %s', (text, ...calls) => expect(taught(calls)).toEqual([text]));
  it.each(NO_LESSONS)('teach nothing from %s', (_, ...calls) =>
    expect(current(after(calls)).lessons).toMatchObject({ guardrails: [], pending: [] }),
  );
});
