/** Real runs that print a passing summary, or exit 0, and have not passed. */
import { describe, expect, it } from 'vitest';
import { readEnvironmentFailure } from '../../src/analysis/checks/environment.js';
import { capture, captures, lineCount, outcomes, piped, printed, results } from './support.js';

function cuts(name: string, filter: 'head' | 'tail', from = 1): unknown[] {
  return Array.from({ length: lineCount(name) }, (_, at) => piped(name, filter, at + from));
}

function whole(name: string): unknown[] {
  const { command, output, exit } = capture(name);
  return [...outcomes(command, output, exit), ...outcomes(command, output, 'unknown'), piped(name, 'tail', 200)];
}

describe.each(captures('unknown'))('%s ran no test', (name) => {
  it('is unknown, whatever its exit status', () => {
    expect(whole(name)).toEqual(['unknown', 'unknown', 'unknown']);
  });

  it('is unknown behind a script that reports its status', () => {
    const { output, exit } = capture(name);
    const status = exit === 'zero' ? '' : 'make: *** [Makefile:2: test] Error 5';
    expect(outcomes('make test', output + status, exit)).toEqual(['unknown']);
  });

  it('is not passed behind head or tail', () => {
    // Node's count of passed tests is the sixth line from its end.
    expect([...cuts(name, 'head'), ...cuts(name, 'tail', name.startsWith('node') ? 6 : 1)]).not.toContain('passed');
  });
});

describe.each(captures('stopped'))('%s was cut short', (name) => {
  it('is unknown', () => {
    expect(whole(name)).toEqual(['unknown', 'unknown', 'unknown']);
  });

  it('is not passed behind head, or a tail that keeps the notice', () => {
    expect([...cuts(name, 'head'), ...cuts(name, 'tail', name.startsWith('rspec') ? 6 : 2)]).not.toContain('passed');
  });
});

describe.each(captures('late'))('%s failed after its tests passed', (name) => {
  it('is failed', () => {
    expect([...whole(name), piped(name, 'tail', 10)]).toEqual(['failed', 'failed', 'failed', 'failed']);
  });

  it('is never passed, wherever head or tail cuts it', () => {
    expect([...cuts(name, 'head'), ...cuts(name, 'tail')]).not.toContain('passed');
  });
});

describe.each(captures('several'))('%s failed in its first package and passed in its last', (name) => {
  it('is failed', () => {
    expect(whole(name)).toEqual(['failed', 'failed', 'failed']);
  });

  it('is never passed, wherever head or tail cuts it', () => {
    // Only the banner of its last app shows that `mix test` ran in an umbrella.
    expect([...cuts(name, 'head'), ...cuts(name, 'tail', name.startsWith('mix') ? 6 : 1)]).not.toContain('passed');
  });
});

it.each(captures('machine'))("%s is this machine's trouble, and unknown", (name) => {
  expect(whole(name)).toEqual(['unknown', 'unknown', 'unknown']);
});

describe('several packages behind a cut', () => {
  it.each([
    'npm test --workspaces',
    'npm run test -w api -w web',
    'pnpm -r test',
    'pnpm --recursive exec vitest run',
    'pnpm --filter "./packages/*" test',
    'yarn workspaces foreach -A run test',
    'bun run --filter "*" test',
    'npx turbo run test',
    'npx nx run-many -t test',
    'npx lerna run test',
    'make -k test',
    'docker compose exec web npm test -ws',
  ])('leave %s unknown', (command) => {
    expect(outcomes(`${command} | tail`, printed('vitest.pass'), 'zero')).toEqual(['unknown']);
    expect(outcomes(`${command} | tail -99`, printed('vitest.pass'), 'zero')).toEqual(['unknown']);
    expect(outcomes(command, printed('vitest.pass'), 'zero')).toEqual(['passed']);
  });

  it.each([
    ['cargo test --workspace', 'test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out'],
    ['dotnet test', 'Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3, Duration: 9 ms - Web.dll'],
    ['mvn test', '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0'],
    ['npm test', 'web:test:  Test Files  1 passed (1)'],
    ['npm test', 'apps/web test:  Test Files  1 passed (1)'],
  ])('leave %s unknown', (command, output) => {
    expect(outcomes(`${command} | tail -1`, output, 'zero')).toEqual(['unknown']);
  });

  it('are seen behind a root script that runs the workspaces', () => {
    const output = 'done\n\n> web@1.0.0 test\n> mocha\n\n  1 passing (3ms)';
    expect(outcomes('npm test | tail -6', output, 'zero')).toEqual(['unknown']);
  });

  it('are not one package that was picked by name', () => {
    expect(outcomes('pnpm --filter web test | tail', printed('vitest.pass'), 'zero')).toEqual(['passed']);
  });

  it.each(['tox', 'nox', 'turbo', 'nx', 'lerna'])("are decided by %s's own closing verdict", (tool) => {
    expect([
      piped(`${tool}.pass`, 'tail', 5),
      piped(`${tool}.several`, 'tail', 2 + (tool.endsWith('ox') ? 0 : 3)),
    ]).toEqual(['passed', 'failed']);
  });
});

describe('no test ran', () => {
  it.each([
    ['mvn test', '[INFO] No tests to run.\n[INFO] BUILD SUCCESS'],
    ['mvn test', '[INFO] Tests run: 0, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS'],
    ['./gradlew test', '> Task :compileTestJava NO-SOURCE\n> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s'],
    ['dotnet test --filter Typo', 'No test matches the given testcase filter `Typo` in /app/Web.dll'],
    ['python -m unittest', 'Ran 2 tests in 0.001s\n\nOK (skipped=2)'],
    ['go test -v ./db', '=== RUN   TestDb\n--- SKIP: TestDb (0.00s)\nPASS\nok  \texample.com/db\t0.003s'],
    ['npx jest', 'Test Suites: 1 passed, 1 total\nTests:       1 todo, 1 total'],
    ['bin/rails test', '0 runs, 0 assertions, 0 failures, 0 errors, 0 skips'],
  ])('in %s', (command, output) => {
    expect(outcomes(command, output, 'zero')).toEqual(['unknown']);
  });

  it('is not said of a run in which some package has tests', () => {
    expect(outcomes('go test ./...', printed('go-filter.unknown', 'go-test.pass'), 'zero')).toEqual(['passed']);
    expect(outcomes('gradle test', '> Task :a:test NO-SOURCE\n> Task :b:test\nBUILD SUCCESSFUL in 1s', 'zero')).toEqual(
      ['passed'],
    );
    expect(piped('cargo-test.pass', 'tail', 3)).toBe('passed');
  });

  it('is said of the right one of two runs, or else of both', () => {
    expect(outcomes('rspec a && rspec b', printed('rspec.pass', 'rspec-filter.unknown'), 'zero')).toEqual([
      'passed',
      'unknown',
    ]);
    expect(
      outcomes('cargo test a && cargo test b', printed('cargo-test.pass', 'cargo-filter.unknown'), 'zero'),
    ).toEqual(['unknown', 'unknown']);
  });
});

describe('a passing summary', () => {
  it.each([
    ['npx vitest run', ' Test Files  1 passed (2)\n      Tests  1 passed (3)'],
    ['npx jest', 'Test Suites: 1 passed, 1 of 3 total\nTests:       2 passed, 2 total'],
    ['npx playwright test', '\n  1 interrupted\n    a.spec.ts:1:1 › slow\n  1 passed (3.0s)'],
    ['cargo test', `${printed('cargo-test.pass')}Killed`],
    ['timeout 60 go test ./...', printed('go-test.pass')],
    ['npm test', `${printed('vitest.pass')}sh: 1: tsc: not found`],
    ['npm test', `${printed('vitest.pass')}Error: the bundle is too large`],
  ])('does not pass %s when the run did not get to its end', (command, output) => {
    expect(outcomes(`${command} 2>&1 | tail -40`, output, 'zero')).toEqual(['unknown']);
  });

  it('is not undone by the errors of a later command', () => {
    expect(outcomes('npm test | tail -40; git push', `${printed('vitest.pass')}error: failed to push`, 'zero')).toEqual(
      ['passed'],
    );
  });

  it('is not undone by the earlier summaries that a terminal shows', () => {
    const output = ` Test Files  0 passed (1)\n      Tests  1 passed (3)\n${printed('vitest.pass')}`;
    expect(results('npx vitest run', output, 'zero')).toMatchObject([{ outcome: 'passed', passed: 3 }]);
  });

  it('stands for tests that passed on a retry', () => {
    const output = '  1) a.spec.ts:1:1 › opens ───\n\n  1 flaky\n    a.spec.ts:1:1 › opens ───\n  2 passed (3.0s)';
    expect(outcomes('npx playwright test | tail -40', output, 'zero')).toEqual(['passed']);
  });
});

describe.each([
  'service "web" is not running',
  'Error response from daemon: container 3f2a is not running',
  'Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?',
  'OCI runtime exec failed: exec failed: unable to start container process: exec: "pytest": executable file not found in $PATH',
  'Error from server (NotFound): pods "web" not found',
  'Sail is not running.',
  'No go in PATH',
  'Makefile:12: *** No go in PATH, consider installing it.  Stop.',
  'Makefile:3: *** "golangci-lint is not installed".  Stop.',
  'Error: uv is not installed',
  './scripts/test.sh: line 4: pytest: command not found',
  'bash: .venv/bin/pytest: /opt/python: bad interpreter: No such file or directory',
  'Your Ruby version is 3.1.2, but your Gemfile specified 3.3.0',
  'psql: error: connection to server at "localhost" (::1), port 5432 failed: Connection refused',
  'npm error code ENOTFOUND',
  'Error: ENOSPC: no space left on device, write',
  'Error: listen EPERM: operation not permitted 127.0.0.1',
  'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
  'Killed',
  'Exit code 127',
])('%s', (message) => {
  const status = 'make: *** [Makefile:2: test] Error 1';

  it('leaves a check unknown', () => {
    expect(outcomes('docker compose exec web pytest', message, 'nonzero')).toEqual(['unknown']);
    expect(outcomes('make test 2>&1 | tail', `${message}\n${status}`, 'zero')).toEqual(['unknown']);
  });

  it('does not excuse failing tests that print it', () => {
    expect(outcomes('make test', `${message}\n${printed('pytest.fail')}${status}`, 'nonzero')).toEqual(['failed']);
    expect(outcomes('pytest | tail -2', `${message}\n1 failed in 0.1s`, 'zero')).toEqual(['failed']);
  });

  it('does not spoil a run that exits 0', () => {
    expect(outcomes('make test', `${message}\n${printed('pytest.pass')}`, 'zero')).toEqual(['passed']);
  });

  it('is no stumble, from which the team would get a lesson', () => {
    expect(readEnvironmentFailure({ output: message, exit: 'nonzero', unfinished: false })).toBeUndefined();
  });
});

it.each([
  [
    'go test ./...',
    'a.go:3:8: example.com/x@v1.0.0: Get "https://example.com/x": dial tcp: i/o timeout\nFAIL\ta [setup failed]\nFAIL',
  ],
  ['go test ./...', 'signal: killed\nFAIL\texample.com/a\t41.2s\nFAIL'],
  ['cargo test', 'error: linker `cc` not found\n\nerror: could not compile `libc` (build script)'],
  ['mvn test', '[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal on project a: Could not transfer artifact b'],
])("%s is unknown when it reports this machine's trouble as a failure", (command, output) => {
  expect(outcomes(command, output, 'nonzero')).toEqual(['unknown']);
});

it('is failed when a test fails beside one that has no browser', () => {
  expect(outcomes('npx playwright test', printed('playwright-browser.machine', 'playwright.fail'), 'nonzero')).toEqual([
    'failed',
  ]);
});
