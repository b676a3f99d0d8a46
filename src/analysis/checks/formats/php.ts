import {
  alsoFails,
  counted,
  detail,
  errors,
  type Format,
  fails,
  noTests,
  type Place,
  passes,
  type Reading,
  tallied,
} from './format.js';

/** `Tests: 3, Assertions: 3, Failures: 1.` */
function totals({ input }: RegExpExecArray): Reading {
  const count = (word: string): number => Number(new RegExp(`(?:^|, )${word}: (\\d+)`).exec(input)?.[1] ?? 0);
  const failed = count('Failures') + count('Errors');
  const reading = counted('run', count('Tests') - failed - count('Skipped') - count('Incomplete'), failed);
  // Whether a warning or a risky test fails the run is configured, so only the exit status can tell.
  return failed === 0 && count('Warnings') + count('Risky') > 0 ? { ...reading, scope: 'detail' } : reading;
}

/** PHPUnit lists skipped and risky tests in the same form as failures, under another heading. */
function listedTest(match: RegExpExecArray, { lines, at }: Place): Reading | undefined {
  const heading = lines.slice(0, at).findLast((line) => /^There (?:was|were) \d+ |^\d+ tests? triggered /.test(line));
  const failed = heading
    ? /\d (?:failure|error)s?:$/.test(heading)
    : lines.some((line) => /^(?:FAILURES|ERRORS)!$/.test(line));
  return failed ? detail(match) : undefined;
}

export function phpFormats(): Format[] {
  return [
    {
      // Also Pest, and `artisan test`, which prints as Pest does.
      tools: ['phpunit'],
      kinds: ['test'],
      rules: [
        [/^OK \((\d+) tests?, \d+ assertions?\)/, ([, total]) => counted('run', Number(total), 0)],
        [/^(?:FAILURES|ERRORS)!$/, alsoFails],
        [/^Tests: \d+, Assertions: \d/, totals],
        [/^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|"[^"]*"))?)/, listedTest],
        [/^(?:No tests executed!|INFO +No tests found)/, noTests],
        [/^Tests: +\d.* \(\d+ assertions?\)$/, tallied('run')],
        [/^FAILED {2}([\w\\]+…? > \S+(?: \S+)*)/, detail],
        [/^FAIL {2}\w+\\[\w\\]+$/, detail],
        [/^FAIL +Code coverage below expected/, alsoFails],
        [/^(?:PHP )?(?:Fatal|Parse) error: /, () => ({ verdict: 'failed', scope: 'status' })],
      ],
    },
    {
      tools: ['phpstan'],
      kinds: ['typecheck', 'lint'],
      rules: [
        [/^\[OK\] No errors$/, passes],
        [/^\[ERROR\] Found (\d+) errors?$/, errors],
        [/^Line {2,}(\S+\.php)\b/, detail],
      ],
    },
    {
      tools: ['psalm'],
      kinds: ['typecheck', 'lint'],
      rules: [
        [/^No errors found!$/, passes],
        [/^(\d+) errors? found$/, errors],
        [/^ERROR: \w+ - ([^\s:]+\.php):\d/, detail],
      ],
    },
    {
      tools: ['phpcs'],
      kinds: ['lint'],
      rules: [
        [
          /^FOUND ([1-9]\d*) ERRORS? (?:AND \d+ WARNINGS? )?AFFECTING/,
          (match) => ({ ...errors(match), scope: 'part' }),
        ],
        [/^\d+ \| ERROR +\| /, detail],
      ],
    },
    {
      tools: ['pint'],
      kinds: ['lint'],
      rules: [
        [/^PASS +\.* ?[1-9]\d* files?$/, passes],
        [/^FAIL +\.* ?\d+ files?, \d+ (?:style issue|error)/, fails],
        [/^⨯ (\S+\.php)\b/, detail],
      ],
    },
  ];
}
