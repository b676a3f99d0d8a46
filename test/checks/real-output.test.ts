import { describe, expect, it } from 'vitest';
import { capture, captures, lineCount, outcomes, piped, results } from './support.js';

/** These print nothing when they pass. */
const SILENT = ['eslint.pass', 'go-build.pass', 'tsc.pass'];

/** These run several packages and close with no verdict, so ten lines are too few. */
const NO_CLOSING_VERDICT = ['npm-workspaces.pass', 'pnpm-recursive.pass'];

/** Biome opens with diagnostics that may be warnings, and Vite closes with a bare stack trace. */
const HIDDEN_BY = { head: 'biome.fail', tail: 'vite.fail' };

function everyCut(name: string): unknown[] {
  return Array.from({ length: lineCount(name) }, (_, at) => [
    piped(name, 'head', at + 1),
    piped(name, 'tail', at + 1),
  ]).flat();
}

describe.each(captures('fail'))('%s', (name) => {
  const { command, output, exit } = capture(name);

  it('is failed with its exit status, and on a host that gives none', () => {
    expect(exit).toBe('nonzero');
    expect(outcomes(command, output, exit)).toEqual(['failed']);
    expect(outcomes(command, output.replaceAll('\n', '\r\n'), 'unknown')).toEqual(['failed']);
  });

  it('is failed behind head -40 and tail -20, which exit 0, unless they hide the verdict', () => {
    expect(piped(name, 'head', 40)).toBe(name === HIDDEN_BY.head ? 'unknown' : 'failed');
    expect(piped(name, 'tail', 20)).toBe(name === HIDDEN_BY.tail ? 'unknown' : 'failed');
  });

  it('is never passed, wherever head or tail cuts it', () => {
    expect(everyCut(name)).not.toContain('passed');
  });
});

describe.each(captures('pass'))('%s', (name) => {
  const { command, output, exit } = capture(name);

  it('is passed when it exits 0', () => {
    expect(outcomes(command, output, exit)).toEqual(['passed']);
  });

  it('is passed behind a pipe, or without a status, only if it printed a summary', () => {
    const expected = SILENT.includes(name) ? 'unknown' : 'passed';
    expect([piped(name, 'tail', 10), piped(name, 'head', 100)]).toEqual([
      NO_CLOSING_VERDICT.includes(name) ? 'unknown' : expected,
      expected,
    ]);
    expect(outcomes(command, output, 'unknown')).toEqual([expected]);
  });

  it('is never failed, wherever head or tail cuts it', () => {
    expect(everyCut(name)).not.toContain('failed');
  });

  it('is unknown when it timed out or ran in the background', () => {
    expect(outcomes(command, output, 'zero', true)).toEqual(['unknown']);
    expect(outcomes(`${command} &`, output, 'zero')).toEqual(['unknown']);
  });
});

describe('counts and names', () => {
  it.each([
    ['vitest', 'vitest/sum.test.mjs > adds numbers'],
    ['vitest-colour', 'vitest/sum.test.mjs > adds numbers'],
    ['npm-test', 'vitest/sum.test.mjs > adds numbers'],
    ['jest', 'adds numbers'],
    ['node-tap', 'adds numbers'],
    ['node-spec', 'adds numbers'],
    ['bun', 'adds numbers'],
    ['deno', 'adds numbers'],
    ['playwright', 'pw/sum.spec.mjs:2:1 › adds numbers'],
    ['pytest', 'tests/test_sum.py::TestSum::test_adds'],
    ['pytest-quiet', 'tests/test_sum.py::TestSum::test_adds'],
    ['cargo-test', 'tests::adds'],
    ['maven', 'adds(SumTest)'],
    ['gradle', 'SumTest > adds'],
    ['rspec', 'Sum adds numbers'],
    ['minitest', 'SumTest#test_adds'],
  ])('%s reports two passing tests and the failing one', (tool, test) => {
    const { command, output, exit } = capture(`${tool}.fail`);
    expect(results(command, output, exit)).toMatchObject([{ passed: 2, failed: 1, failing: [test] }]);
  });

  it.each(['vitest', 'jest', 'mocha', 'node-tap', 'bun', 'deno', 'pytest', 'cargo-test', 'maven', 'rspec', 'minitest'])(
    '%s reports three passing tests',
    (tool) => {
      const { command, output, exit } = capture(`${tool}.pass`);
      expect(results(command, output, exit)).toMatchObject([{ passed: 3 }]);
    },
  );

  it.each([
    ['go-test', 'TestAdds'],
    ['go-build', 'sum/sum.go'],
    ['tsc', 'src/sum.ts'],
    ['tsc-pretty', 'src/sum.ts'],
    ['mypy', 'app.py'],
    ['vitest-suite', 'vitest/broken.test.mjs'],
  ])('%s names what failed', (tool, name) => {
    const { command, output, exit } = capture(`${tool}.fail`);
    expect(results(command, output, exit)[0]?.failing).toEqual([name]);
  });
});
