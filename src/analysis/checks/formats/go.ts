import { counted, detail, errors, type Format, fails } from './format.js';

export function goFormats(): Format[] {
  return [
    {
      tools: ['go-test'],
      kinds: ['test'],
      rules: [
        [/^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^FAIL(?:$|\s+\S+\s+(?:[\d.]+s$|\[(?:build|setup) failed\]))/, () => ({ verdict: 'failed', scope: 'part' })],
        [/^--- FAIL: (\S+)/, detail],
        [/^=== FAIL: \S+ (\S+)/, detail],
        [/^panic: test timed out/, detail],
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
