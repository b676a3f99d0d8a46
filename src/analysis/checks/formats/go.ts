import { counted, detail, errors, type Format, fails, headingOf, noTests, type Place, type Reading } from './format.js';

function packagePassed({ input }: RegExpExecArray, { lines }: Place): Reading {
  const shows = (start: string): boolean => lines.some((line) => line.startsWith(start));
  // Only `-v` shows skips, and only from the first line on is nothing missing.
  const allSkipped = lines[0]?.startsWith('=== RUN') && shows('--- SKIP') && !shows('--- PASS');
  return allSkipped || input.endsWith('[no tests to run]') ? noTests() : { verdict: 'passed', scope: 'part' };
}

export function goFormats(): Format[] {
  return [
    {
      tools: ['go-test'],
      kinds: ['test'],
      rules: [
        [/^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/, packagePassed],
        [/^\?\s+\S+\s+\[no test files\]$|^(?:testing: warning: no tests to run|no packages to test)$/, noTests],
        [/^FAIL(?:$|\s+\S+\s+(?:[\d.]+s$|\[(?:build|setup) failed\]))/, () => ({ verdict: 'failed', scope: 'part' })],
        [/^--- FAIL: (\S+)/, detail],
        [/^=== FAIL: \S+ (\S+)/, detail],
        [/^panic: test timed out/, detail],
        [
          /^(Test\S+) \([\dhms.]+\)$/,
          (match, place) => (headingOf(place, /^Test/) === 'running tests:' ? detail(match) : undefined),
        ],
        [
          /^DONE (\d+) tests?(?:, (\d+) skipped)?(?:, (\d+) failures?)?(, \d+ errors?)? in /,
          ([, total, skipped = 0, failed = 0, broken]) =>
            broken ? fails() : counted('run', Number(total) - Number(skipped) - Number(failed), Number(failed)),
        ],
      ],
    },
    {
      tools: ['golangci-lint'],
      kinds: ['lint'],
      rules: [
        [/^(\d+) issues?[.:]$/, errors],
        [/^([^\s:]+\.go):\d+(?::\d+)?: .* \([a-z][a-z\d]+\)$/, detail],
        [/^\* [a-z][a-z\d]+: [1-9]\d*$/, detail],
      ],
    },
    {
      tools: ['go', 'go-test', 'golangci-lint'],
      kinds: ['lint', 'test'],
      rules: [[/^vet: ([^\s:]+\.go):\d+:\d+: /, detail]],
    },
    {
      tools: ['go', 'go-test', 'golangci-lint'],
      kinds: ['build', 'test', 'lint'],
      rules: [
        [
          /^([^\s:]+\.go):\d+:\d+: (?:undefined|cannot |declared and not|syntax error|not enough |too many |missing return|assignment mismatch|invalid |unknown field|no required module|\S+ (?:undefined|redeclared|imported (?:and|as) ))/,
          detail,
        ],
      ],
    },
    {
      // The compiler and `go vet` print diagnostics alike, so an unfamiliar one is not pinned on either.
      tools: ['go', 'go-test', 'golangci-lint'],
      kinds: [],
      rules: [[/^([^\s:]+\.go):\d+:\d+: /, detail]],
    },
  ];
}
