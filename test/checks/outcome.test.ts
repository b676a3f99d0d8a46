import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { outcomes, printed, results } from './support.js';

describe('one check', () => {
  it('is decided by its exit status when the output is unfamiliar', () => {
    expect(results('cd web && make test', 'done', 'zero')).toEqual([
      { kind: 'test', command: 'make test', dir: 'web', outcome: 'passed' },
    ]);
    expect(outcomes('make test', 'broken', 'nonzero')).toEqual(['failed']);
  });

  it.each(['npm test | tail', 'npm test || true', 'npm test; echo OK'])('takes no comfort from the 0 of %s', (line) => {
    expect(outcomes(line, 'OK', 'zero')).toEqual(['unknown']);
  });

  it('is not blamed for the status of another command', () => {
    expect(outcomes('npm test && git push', printed('npm-test.pass'), 'nonzero')).toEqual(['passed']);
    expect(outcomes('npm test | grep FAIL', '', 'nonzero')).toEqual(['unknown']);
  });

  it('is failed when it exits non-zero after its tests passed, as on a coverage threshold', () => {
    expect(outcomes('npm test', printed('npm-test.pass'), 'nonzero')).toEqual(['failed']);
  });

  it('is failed when its script swallows the status of failing tests', () => {
    expect(outcomes('npm test', printed('npm-test.fail'), 'zero')).toEqual(['failed']);
  });

  it('is passed when passing tests print errors', () => {
    expect(outcomes('npm test | tail -50', printed('tsc.fail', 'vitest.pass'), 'zero')).toEqual(['passed']);
  });

  it('is not passed by the build that precedes its tests', () => {
    expect(outcomes('npm test | tail -50', printed('vite.pass'), 'zero')).toEqual(['unknown']);
  });

  it('is failed when it showed a failure before timing out', () => {
    expect(outcomes('go test ./...', '--- FAIL: TestAdds (0.00s)', 'nonzero', true)).toEqual(['failed']);
    expect(outcomes('go test ./...', '', 'nonzero', true)).toEqual(['unknown']);
  });

  it('is passed by some packages only if the filter would have shown the failing ones', () => {
    const output = printed('go-test.pass');
    expect(outcomes('go test ./... | grep ok', output, 'zero')).toEqual(['unknown']);
    expect(outcomes('go test ./... | grep -v FAIL', output, 'zero')).toEqual(['unknown']);
    expect(outcomes("go test ./... | grep -E '^(ok|FAIL)'", output, 'zero')).toEqual(['passed']);
    expect(outcomes("go test ./... | grep -v 'no test files'", output, 'zero')).toEqual(['passed']);
  });

  it('is unknown when the host shows only the start of its output', () => {
    expect(outcomes('go test ./... | cat', `<persisted-output>\n${printed('go-test.pass')}`, 'zero')).toEqual([
      'unknown',
    ]);
  });

  it.each(['[test] ', 'web:test: ', 'apps/web test: '])('is read through the task label "%s"', (label) => {
    const output = printed('vitest.fail').replace(/^/gm, label);
    expect(results('pnpm -r test | tail -99', output, 'zero')).toMatchObject([{ outcome: 'failed', failed: 1 }]);
  });

  it('is failed when pnpm reports the status of the tool that it ran', () => {
    const output = ' ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command failed with exit code 2: tsc';
    expect(outcomes('pnpm --filter web exec tsc | tail -1', output, 'zero')).toEqual(['failed']);
  });
});

describe('several checks on a line', () => {
  it('are all passed when an && chain exits 0', () => {
    expect(outcomes('npm run lint && npm test', '', 'zero')).toEqual(['passed', 'passed']);
  });

  it('leave what follows the failure unknown', () => {
    expect(outcomes('npm run lint && npm test', printed('eslint.fail'), 'nonzero')).toEqual(['failed', 'unknown']);
    expect(outcomes('go build ./... && go test ./...', printed('go-build.fail'), 'nonzero')).toEqual([
      'failed',
      'unknown',
    ]);
  });

  it('count a silent check as passed once the next in the chain has run', () => {
    expect(outcomes('npx tsc && npm test', printed('npm-test.fail'), 'nonzero')).toEqual(['passed', 'failed']);
    expect(outcomes('npx tsc; npm test', printed('npm-test.fail'), 'nonzero')).toEqual(['unknown', 'failed']);
  });

  it('are unknown when either could have printed the failure', () => {
    expect(outcomes('npm run lint && npm test', 'broken', 'nonzero')).toEqual(['unknown', 'unknown']);
    expect(outcomes('npm run build && npm run typecheck', printed('tsc.fail'), 'nonzero')).toEqual([
      'unknown',
      'unknown',
    ]);
  });

  it('take one summary each, in order, when they use the same tool', () => {
    const line = 'pytest a | tail -30; pytest b | tail -30';
    expect(outcomes(line, printed('pytest.fail', 'pytest.pass'), 'zero')).toEqual(['failed', 'passed']);
    expect(outcomes(line, printed('pytest.pass'), 'zero')).toEqual(['unknown', 'unknown']);
  });

  it('keep their own verdicts when one of them cannot start', () => {
    const output = printed('bash.not-found', 'pytest.pass');
    expect(outcomes('ruff check; pytest | tail -30', output, 'zero')).toEqual(['unknown', 'passed']);
  });
});

describe('limits', () => {
  it('keeps at most 50 names, each whole so that masking sees all of it', () => {
    const output = Array.from({ length: 60 }, (_, at) => `--- FAIL: Test${10 + at}${'x'.repeat(200)} (0.00s)`).join(
      '\n',
    );
    const failing = results('go test', output, 'nonzero')[0]?.failing;
    expect(failing?.map((name) => name.length)).toEqual(Array(50).fill(206));
  });

  it('reads both ends of a huge output and skips its middle', () => {
    const noise = 'some log line\n'.repeat(100_000);
    const failure = printed('go-test.fail');
    expect(outcomes('go test | cat', failure + noise, 'zero')).toEqual(['failed']);
    expect(outcomes('go test | cat', noise + failure, 'zero')).toEqual(['failed']);
    expect(outcomes('go test | cat', noise + failure + noise, 'zero')).toEqual(['unknown']);
  });

  it('does not mistake an output that it shortened for one that head left whole', () => {
    const output = printed('go-test.pass') + `${'x'.repeat(300)}\n`.repeat(497);
    expect(outcomes('go test ./... | head -500', output, 'zero')).toEqual(['unknown']);
  });

  it('never calls an unfinished run passed, whatever it printed', () => {
    const lines = printed('vitest.pass', 'go-test.pass', 'maven.pass', 'pytest.fail').split('\n');
    const output = fc.array(fc.oneof(fc.constantFrom(...lines), fc.string({ unit: 'binary' })));
    fc.assert(
      fc.property(output, fc.constantFrom('zero', 'nonzero', 'unknown'), (text, exit) => {
        expect(outcomes('make lint && make test', text.join('\n'), exit, true)).not.toContain('passed');
      }),
    );
  });
});
