/** PHP, Elixir and Swift. The output here was written for these tests, in each tool's format; captures are fixtures. */
import { describe, expect, it } from 'vitest';
import { capture, outcomes, piped, results } from './support.js';

const list = (text: string): string[] => text.trim().split(/,\s+/);

describe.each(
  Object.entries({
    test: list(`
      vendor/bin/pest, php -d memory_limit=1G vendor/bin/phpunit, php8.3 artisan test, composer test,
      composer run-script test:unit, composer exec phpunit, mix test, mix test.integration, mix do compile + test,
      swift test --filter Sum, xcodebuild -scheme App test, xcrun swift test`),
    lint: list(
      'phpcs src, php-cs-fixer fix --dry-run, vendor/bin/pint --test, composer lint, mix credo --strict, mix format --check-formatted, swiftlint',
    ),
    typecheck: list('vendor/bin/phpstan analyse, psalm, composer phpstan, mix dialyzer'),
    build: list('mix compile, swift build, xcodebuild -scheme App build'),
  }),
)('a %s check', (kind, commands) => {
  it.each(commands)('is recognised in %s', (command) => {
    expect(results(command, '', 'zero')).toMatchObject([{ kind, command }]);
  });
});

it.each(
  list(`
  php artisan migrate, php artisan make:test A, php test.php, composer install, composer require pestphp/pest,
  phpunit --list-suites, vendor/bin/pint, phpstan clear-result-cache, mix deps.get, mix format, mix test.watch,
  mix deps.compile, swift run, swift test list, swiftlint --fix, xcodebuild -list`),
)('%s is not a check', (line) => {
  expect(results(line, '', 'zero')).toEqual([]);
});

const XCTEST_FAILED = `Test Case 'SumTests.testAdds' started at 2025-01-01 10:00:00.000
Tests/SumTests.swift:5: error: SumTests.testAdds : XCTAssertEqual failed: ("2") is not equal to ("3")
Tests/SumTests.swift:6: error: SumTests.testAdds : XCTAssertTrue failed
Test Case 'SumTests.testAdds' failed (0.001 seconds)
Test Suite 'SumTests' failed at 2025-01-01 10:00:00.002
\t Executed 3 tests, with 2 failures (0 unexpected) in 0.001 (0.001) seconds
Test Suite 'All tests' failed at 2025-01-01 10:00:00.002
\t Executed 3 tests, with 2 failures (0 unexpected) in 0.001 (0.001) seconds`;
const xctestPassed = (count: number): string => `Test Suite 'All tests' passed at 2025-01-01 10:00:00.002
\t Executed ${count} tests, with 0 failures (0 unexpected) in 0.001 (0.001) seconds`;
const testingPassed = (count: number): string =>
  `◇ Test run started.\n✔ Test run with ${count} tests passed after 0.001 seconds.`;

it.each([
  [
    'php artisan test',
    '   FAIL  Tests\\Unit\\SumTest\n  ⨯ it adds    0.01s\n   FAILED  Tests\\Unit\\SumTest > it adds      Error\n\n  Tests:    1 failed, 2 passed (3 assertions)\n  Duration: 0.2s',
    'Tests\\Unit\\SumTest > it adds',
  ],
  [
    'phpunit',
    'There was 1 error:\n\n1) A\\SumTest::testAdds with data set #0 (1, 2)\n\nThere was 1 risky test:\n\n1) A\\SumTest::testZero\n\nERRORS!\nTests: 3, Assertions: 1, Errors: 1, Risky: 1.',
    'A\\SumTest::testAdds with data set #0',
  ],
  [
    'mix test',
    '  1) doctest Sum.add/2 (3) (SumTest)\n\nResult: 2/3 passed\nFailed: 1 doctest',
    'doctest Sum.add/2 (SumTest)',
  ],
  ['swift test', `${XCTEST_FAILED}\n${testingPassed(0)}`, 'SumTests.testAdds'],
  [
    'swift test',
    `${xctestPassed(0)}\n✘ Test adds() failed after 0.001 seconds with 1 issue.\n✘ Test run with 3 tests in 1 suite failed after 0.001 seconds with 1 issue.`,
    'adds()',
  ],
  [
    'cargo test',
    'failures:\n    src/lib.rs - add (line 3)\n\ntest result: FAILED. 2 passed; 1 failed; 0 ignored',
    'src/lib.rs - add',
  ],
  [
    'cargo nextest run',
    '     Summary [   0.01s] 3 tests run: 2 passed, 1 failed\n        FAIL [   0.004s] (2/3) sum adds',
    'sum adds',
  ],
  [
    'pytest',
    'FAILED t.py::test_adds[one and two] - assert [1] == [2]\n1 failed, 2 passed in 0.1s',
    't.py::test_adds[one and two]',
  ],
  ['bun test', '(fail) adds [1, 2] [0.20ms]\n 2 pass\n 1 fail', 'adds [1, 2]'],
  [
    'npx playwright test',
    '  1 failed\n    [chromium] › a.spec.ts:2:1 › adds ───\n  1 flaky\n    a.spec.ts:3:1 › opens ───\n  2 passed (1.0s)',
    'a.spec.ts:2:1 › adds',
  ],
  ['rspec', '3 examples, 1 failure\nrspec ./a_spec.rb:1 # is #<Sum:0x000055d5c0a1b2c8>', 'is #<Sum:0x>'],
  [
    'bazel test //...',
    '//sum:adds     FAILED in 0.1s\nExecuted 3 out of 3 tests: 2 tests pass and 1 fails locally.',
    '//sum:adds',
  ],
])('%s counts its tests and names the failing one', (command, output, name) => {
  expect(results(`${command} | tail -40`, output, 'zero')).toMatchObject([
    { outcome: 'failed', passed: 2, failed: 1, failing: [name] },
  ]);
});

it.each([
  ['phpunit', 'SumTest::testAdds'],
  ['composer-test', 'SumTest::testAdds'],
  ['mix-test', 'test adds numbers (SumTest)'],
  ['mocha', 'adds numbers'],
  ['mocha-nested', 'Sum of two adds numbers'],
  ['ctest', 'adds'],
])('a real run of %s counts its tests and names the failing one', (tool, name) => {
  const { command, output, exit } = capture(`${tool}.fail`);
  expect(results(command, output, exit)).toMatchObject([{ passed: 2, failed: 1, failing: [name] }]);
});

it('names the Go test that timed out', () => {
  const { command, output, exit } = capture('go-timeout.fail');
  expect(results(command, output, exit)[0]?.failing).toEqual(['TestSlow']);
});

it('fails PHPUnit from its last lines', () => {
  expect([piped('phpunit.fail', 'tail', 1), piped('phpunit.fail', 'tail', 2)]).toEqual(['failed', 'failed']);
});

it.each([
  ['pest', '  Tests:    3 passed (3 assertions)\n  Duration: 0.2s', 'passed'],
  ['phpunit', 'OK, but there were issues!\nTests: 3, Assertions: 3, Deprecations: 1.', 'passed'],
  ['phpunit', 'OK, but there were issues!\nTests: 3, Assertions: 3, Warnings: 1.', 'unknown'],
  ['phpstan', ' [OK] No errors', 'passed'],
  ['phpstan', ' [ERROR] Found 2 errors', 'failed'],
  ['psalm', '       No errors found!', 'passed'],
  ['psalm', '2 errors found', 'failed'],
  ['pint --test', '    PASS   .......... 28 files', 'passed'],
  ['pint --test', '    FAIL   .......... 28 files, 1 style issue', 'failed'],
  ['mix test', '5 tests, 0 failures, 2 excluded', 'passed'],
  ['mix test', '0 tests, 0 failures (3 excluded)', 'unknown'],
  ['mix credo', '70 mods/funs, found no issues.', 'passed'],
  ['mix credo', '70 mods/funs, found 1 warning.', 'failed'],
  ['mix dialyzer', 'done (passed successfully)', 'passed'],
  ['mix dialyzer', 'done (warnings were emitted)', 'failed'],
  ['swift test', `${xctestPassed(3)}\n${testingPassed(0)}`, 'passed'],
  ['swift test', `${xctestPassed(0)}\n${testingPassed(3)}`, 'passed'],
  ['swift test', `Build complete! (1.2s)\n${xctestPassed(0)}\n${testingPassed(0)}`, 'unknown'],
  ['swift test', `${xctestPassed(3)}\nerror: Exited with unexpected signal code 4`, 'failed'],
  ['swift build', 'Build complete! (1.2s)', 'passed'],
  ['swift build', "Sources/Sum.swift:2:5: error: cannot find 'b' in scope", 'failed'],
  ['xcodebuild test', '** TEST SUCCEEDED **', 'passed'],
  ['xcodebuild test', '** TEST FAILED **', 'failed'],
  ['swiftlint', 'Done linting! Found 2 violations, 0 serious in 4 files.', 'passed'],
  ['swiftlint', 'Done linting! Found 2 violations, 1 serious in 4 files.', 'failed'],
])('%s behind a pipe reads %j as %s', (command, output, outcome) => {
  expect(outcomes(`${command} | tail -40`, output, 'zero')).toEqual([outcome]);
});

it("does not pass by Swift Testing's summary when a cut hides XCTest's", () => {
  expect(outcomes('swift test | tail -2', testingPassed(3), 'zero')).toEqual(['unknown']);
});
