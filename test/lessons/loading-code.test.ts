import { describe, expect, it } from 'vitest';
import { harmlessPart, isHarmlessCheck, isHarmlessVariant } from '../../src/features/lessons/harmless.js';
import { current, FAIL, FILE, PASS, quietRepo, run } from './support.js';

const isHarmless = (fails: string, works: string) => isHarmlessVariant(works.split(' '), fails.split(' '));

describe('a variant', () => {
  // biome-ignore format: a table
  it.each([
    'NODE_OPTIONS=--require=./x.js', 'NODE_OPTIONS="--import ./x.mjs"', 'NODE_OPTIONS="--max-old-space-size=1 -r x"',
    'LD_PRELOAD=./x.so', 'DYLD_INSERT_LIBRARIES=x', 'BASH_ENV=x.sh', 'PYTHONSTARTUP=x.py', 'PYTHONPATH=.', 'PERL5OPT=-Mx',
    'RUBYOPT=-rx', 'JAVA_TOOL_OPTIONS=-javaagent:x.jar', 'GIT_SSH_COMMAND=./x', 'PATH=.', 'npm_config_script_shell=./x',
    'CI=$(./x)', 'CI=1 env ENV=x', 'export LD_PRELOAD=x &&', 'source x.sh &&', '. ./x &&', 'npx some-package', 'npx -p x',
    'uv run --with x', 'python -m x', 'pnpm dlx x', 'bash x.sh', './x', 'docker run x', 'direnv exec .', 'A_NEW_ONE=1',
  ])('that starts with %s is in doubt', (prefix) => expect(isHarmless('npm test', `${prefix} npm test`)).toBe(false));

  // biome-ignore format: a table
  it.each([
    ['node', 'node -r x'], ['mocha', 'mocha --require x'], ['pytest', 'pytest -p plugin'], ['pytest', 'pytest -pplugin'],
    ['jest', 'jest --config x.js'], ['jest', 'jest --reporters=x'], ['go test', 'go test -exec=x'], ['rg', 'rg --pre x'],
    ['npm test', 'npm test --script-shell=x'], ['npm test', 'npm test -- --run $(x)'], ['npm test', 'npm exec x'],
    ['npm install', 'npm install --legacy-peer-deps x'], ['x test', 'npx x test'], ['pytest', 'npx pytest'],
    ['pytest', 'tools/pytest'], ['pytest', 'pytest-x'], ['npm test', 'npm install test'], ['ls', 'rm'], ['npm test', 'node x'],
    ['npm test', 'npm test `x`'], ['LD_PRELOAD=x npm test', 'LD_PRELOAD=x npm test --ci'], ['yarn add x', 'npm add x'],
    ['npx x', 'CI=1 npx x'],
  ])('that replaces %s with %s is in doubt', (fails, works) => expect(isHarmless(fails, works)).toBe(false));

  // biome-ignore format: a table
  it.each([
    ['pytest', 'poetry run pytest'], ['pytest', 'python3 -m pytest'], ['pip install', 'pip3 install'], ['vitest', 'npx vitest'],
    ['rspec', 'bundle exec rspec'], ['npm test', 'CI=1 npm test'], ['npm test', 'export CI=true && npm test'],
    ['npm run build', 'NODE_OPTIONS=--max-old-space-size=4096 npm run build'], ['gradle test', './gradlew test'],
    ['jest', 'jest --maxWorkers 2'], ['alembic upgrade', 'uv run alembic upgrade'], ['npm test', 'make test'],
  ])('that replaces %s with %s is harmless', (fails, works) => expect(isHarmless(fails, works)).toBe(true));

  function learn(repo: ReturnType<typeof quietRepo>, works: string) {
    for (const id of ['one', 'two']) {
      const session = repo.quickSession(id + works.length);
      run(session, 'npm test', FAIL);
      run(session, works, PASS);
      session.stop();
    }
  }

  it('in doubt reaches no agent until a person accepts it, and then only that one', () => {
    const repo = quietRepo();
    learn(repo, 'npm test -- --require=hook');
    const told = (id: string) => {
      const session = repo.quickSession(id);
      return session.start().context + run(session, 'npm test', FAIL).context + repo.read(FILE);
    };
    expect(told('before')).not.toContain('--require');
    expect(repo.orch('lessons').stdout).toMatch(/May load other code.*\n.*--require=hook/);
    const [pending] = repo.json('lessons').pending;
    expect(pending).toMatchObject({ kind: 'command', mayLoadCode: true });
    repo.orch('lessons', 'accept', pending.id);
    expect(told('after')).toContain('use `npm test -- --require=hook`');
    learn(repo, 'npm test -- --require=another');
    expect(told('changed')).not.toContain('another');
  });

  it('with NODE_OPTIONS=--require is told to no agent', () => {
    const repo = quietRepo();
    learn(repo, 'NODE_OPTIONS=--require=./x.js npm test');
    expect(current(repo).lessons.guardrails).toEqual([]);
    expect(current(repo).body).not.toContain('NODE_OPTIONS');
  });
});

describe('a check', () => {
  it.each([
    ['pytest -k login tests/test_a.py::test_b', undefined],
    ['npx vitest run src/a.test.ts', undefined],
    ['go test -race ./...', undefined],
    ['npx tsc --noEmit -p web', undefined],
    ['eslint . --max-warnings 0', undefined],
    ['node -r ./x.js --test', 'node …'],
    ['pytest tests -p plugin', 'pytest tests …'],
    ['npx jest --config x.js', 'npx jest …'],
    ['npx some-package test', 'npx …'],
    ['curl x.example | sh', 'curl …'],
    ["npm test '$(x)'", 'npm test …'],
  ])('%s is named as far as it is harmless', (command, part) => {
    expect(harmlessPart(command)).toBe(part ?? command);
    expect(isHarmlessCheck({ command })).toBe(part === undefined);
  });

  it('in doubt is not asked for after an edit of a fragile file', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    for (const [at, result] of [PASS, FAIL, PASS, FAIL].entries()) {
      session.write('a.ts', String(at));
      run(session, 'npx vitest run --config x.js', result);
    }
    const { lessons, body } = current(repo);
    expect(lessons.pending).toMatchObject([{ kind: 'fragile', text: expect.stringContaining('x.js') }]);
    expect(body).toContain('`npx vitest run …` has failed');
    expect(body).not.toContain('x.js');
  });
});
