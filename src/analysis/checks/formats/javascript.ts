import {
  alsoFails,
  detail,
  errors,
  type Format,
  fails,
  headingOf,
  noTests,
  type Place,
  passes,
  type Reading,
  type Rule,
  stopped,
  tallied,
} from './format.js';

/** For runners that print the two counts on lines of their own. */
function passedCount([, count]: RegExpExecArray): Reading {
  return Number(count) > 0 ? { verdict: 'passed', scope: 'part', passed: Number(count) } : noTests();
}

function failedCount([, count]: RegExpExecArray): Reading {
  return { verdict: Number(count) > 0 ? 'failed' : 'passed', scope: 'part', failed: Number(count) };
}

/** Reads `1 passed | 1 skipped (2)` or `1 passed, 2 total`. Where the parts fall short of the total, the rest never ran. */
function accounted(scope: Reading['scope']): Rule[1] {
  return (match, { lines, at }) => {
    const reading = tallied(scope)(match);
    const [, inBrackets, plain] = /\((\d+)\)$|(\d+) total$/.exec(match.input) ?? [];
    const parts = [...match.input.matchAll(/\b(\d{1,9}) (?!total|of )[a-z]/g)];
    const missing = Number(inBrackets ?? plain ?? 0) - parts.reduce((sum, [, count]) => sum + Number(count), 0);
    if (missing <= 0 || reading.verdict === 'failed') return reading;
    // On a terminal the summary is redrawn as the run goes on.
    const label = match.input.slice(0, match.input.search(/\d/));
    return lines.slice(at + 1).some((line) => line.startsWith(label)) ? undefined : stopped();
  };
}

/** The verdict of a summary that counts files rather than tests. */
function files(match: RegExpExecArray, place: Place): Reading | undefined {
  const reading = accounted('run')(match, place);
  return reading && { verdict: reading.verdict, scope: reading.scope };
}

/** Below its count of failures, Mocha gives each suite a line, and ends the test's own with a colon. */
function mochaTest([, first = '']: RegExpExecArray, { lines, at }: Place): Reading | undefined {
  const titles = [first, ...lines.slice(at + 1, at + 10)];
  const path = titles.slice(0, titles.findIndex((title) => title.endsWith(':')) + 1);
  if (
    path.length === 0 ||
    path.includes('') ||
    first.includes(' › ') ||
    !lines.slice(0, at).some((line) => /^\d+ failing$/.test(line))
  )
    return undefined;
  return { verdict: 'failed', scope: 'detail', name: path.join(' ').slice(0, -1) };
}

export function javascriptFormats(): Format[] {
  return [
    {
      tools: ['vitest'],
      kinds: ['test'],
      rules: [
        [/^Test Files +\d/, files],
        [/^Tests +\d+ (?:passed|failed|skipped|todo)/, accounted('tally')],
        [/^(?:No test files found|Tests +no tests$)/, noTests],
        [/^(?:Cancelling test run|Test run (?:was )?(?:interrupted|cancelled))/, stopped],
        [/^(?:Errors +\d+ errors?$|⎯+ Unhandled (?:Error|Rejection))/, alsoFails],
        [/^FAIL {2}(?:\|[\w@/.-]+\| )?(\S(?:(?! \[ ).)*)/, detail],
        [/^❯ \S+ \(\d+ tests? \| \d+ failed/, detail],
        [/^⎯+ (?:Failed (?:Tests|Suites)|Startup Error)/, detail],
        [/^⎯+\[\d+\/\d+\]⎯$/, detail],
      ],
    },
    {
      tools: ['jest'],
      kinds: ['test'],
      rules: [
        [/^Test Suites: +\d/, files],
        [/^No tests found/, noTests],
        [/^FAIL (?:[\w-]+ )?\S+\.[cm]?[jt]sx?(?: |$)/, detail],
        [/^● Test suite failed to run$/, detail],
        [/^● (?!Console$|Validation |Deprecation |Unrecognized |Cannot log )(\S.*)/, detail],
        [/^Jest: .*(?:threshold|[Cc]overage data for .* was not found)/, alsoFails],
      ],
    },
    // Older releases of Pest print the same line.
    { tools: ['jest', 'phpunit'], kinds: ['test'], rules: [[/^Tests: +\d/, tallied('tally')]] },
    {
      // Vitest's own thresholds, and those of c8 and nyc around any runner.
      tools: [],
      anyTool: true,
      kinds: ['test'],
      rules: [[/^ERROR: (?:Coverage|Uncovered) .*(?:does not meet|exceed)/, alsoFails]],
    },
    {
      tools: ['mocha'],
      kinds: ['test'],
      rules: [
        [/^(\d+) passing \(\d/, passedCount],
        [/^(\d+) failing$/, failedCount],
        [/^\d+\) (.+)/, mochaTest],
      ],
    },
    {
      tools: ['node-test'],
      kinds: ['test'],
      rules: [
        [/^[#ℹ] pass (\d+)$/, passedCount],
        [/^[#ℹ] fail (\d+)$/, failedCount],
        [/^[#ℹ] cancelled [1-9]/, fails],
        [/^not ok \d+ (?:- )?([^#]+)$/, detail],
        [/^✖ (.+) \([\d.]+ms\)$/, detail],
      ],
    },
    {
      tools: ['bun-test'],
      kinds: ['test'],
      rules: [
        [/^(\d+) pass$/, passedCount],
        [/^(\d+) fail$/, failedCount],
        [/^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/, detail],
        [/^(?:# Unhandled error between tests|Bailed out after \d)/, alsoFails],
        [
          /^[1-9]\d* errors?$/,
          (_, { lines, at }) => (/^\d+ fail$/.test(lines[at - 1] ?? '') ? alsoFails() : undefined),
        ],
        [/^(?:error: regex ".*" matched 0 tests|The following filters did not match any test files)/, noTests],
      ],
    },
    {
      tools: ['deno-test'],
      kinds: ['test'],
      rules: [
        [/^(?:ok|FAILED) \| \d+ passed/, tallied('run')],
        [/^(.+) \.\.\. FAILED \(\d/, detail],
        [/^error: (?:Test|Type checking) failed/, detail],
        [/^error: No test modules found/, noTests],
      ],
    },
    {
      tools: ['playwright'],
      kinds: ['test'],
      rules: [
        [/^(\d+) passed \([\d.]+m?[smh]\)$/, (match) => ({ ...passedCount(match), scope: 'tally' })],
        [/^✓ +\d+ \S/, () => ({ verdict: 'passed', scope: 'detail' })],
        [/^(\d+) failed$/, failedCount],
        // A failure would be counted on the line above, so these passed on a retry.
        [/^\d+ flaky$/, (_, { lines, at }) => (lines[at - 1] === '' ? passes() : undefined)],
        [/^(?:\d+ skipped$|Error: No tests found)/, noTests],
        [
          /^(?:\d+ (?:did not run|interrupted)$|(?:Error: )?Timed out waiting [\d.]+m?s (?:for the|from config))/,
          stopped,
        ],
        [/^\d+ errors? (?:was|were) not a part of any test/, () => ({ verdict: 'failed', scope: 'status' })],
        [/^\d+\) (?:\[[^\]]+\] › )?(\S+ › [^─]+)/, detail],
        [
          /^(?:\[[^\]]+\] › )?(\S+:\d+ › [^─]+)/,
          (match, place) => (/^\d+ failed$/.test(headingOf(place, / › /)) ? detail(match) : undefined),
        ],
      ],
    },
    {
      tools: ['tsc'],
      kinds: ['typecheck', 'build'],
      rules: [
        [/^([^\s(]+)\(\d+,\d+\): error TS\d+/, detail],
        [/^([^\s:]+):\d+:\d+ - error TS\d+/, detail],
        [/^error TS(?!502[35]: Unknown compiler option '-)\d+/, detail],
        [/^Found (\d+) errors? in (?:\d+ files\.|the same file|\S+:\d+$)/, errors],
      ],
    },
    {
      tools: ['eslint'],
      kinds: ['lint'],
      rules: [
        [/^✖ \d+ problems? \(([1-9]\d*) errors?,/, errors],
        // Only a part: a complaint about `--max-warnings` may follow.
        [/^✖ \d+ problems? \(0 errors,/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^\d+:\d+ +error {2}/, detail],
        [/^ESLint found too many warnings/, fails],
      ],
    },
    {
      tools: ['biome'],
      kinds: ['lint'],
      rules: [
        [/^Checked [1-9]\d* files? in \d/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^× Some (?:errors|warnings) were emitted/, fails],
      ],
    },
    {
      tools: ['prettier'],
      kinds: ['lint'],
      rules: [
        [/^All matched files use Prettier code style!/, passes],
        [/^\[warn\] Code style issues found/, fails],
      ],
    },
    {
      tools: ['bundler'],
      kinds: ['build'],
      rules: [
        [/^✓ built in \d/, passes],
        [/^webpack [\d.]+ compiled successfully/, passes],
        [
          /^(?:error during build:|[x✗] Build failed in \d|Failed to compile\.$|webpack [\d.]+ compiled with \d+ error)/,
          fails,
        ],
        [/^✘ \[ERROR\] /, detail],
      ],
    },
  ];
}
