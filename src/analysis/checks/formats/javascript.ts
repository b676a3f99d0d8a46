import { detail, errors, type Format, fails, passes, type Reading, tallied, uncounted } from './format.js';

/** For runners that print the two counts on lines of their own. */
function passedCount([, count]: RegExpExecArray): Reading | undefined {
  return Number(count) > 0 ? { verdict: 'passed', scope: 'part', passed: Number(count) } : undefined;
}

function failedCount([, count]: RegExpExecArray): Reading {
  return { verdict: Number(count) > 0 ? 'failed' : 'passed', scope: 'part', failed: Number(count) };
}

export function javascriptFormats(): Format[] {
  return [
    {
      tools: ['vitest'],
      kinds: ['test'],
      rules: [
        [/^Test Files +\d/, uncounted(tallied('run'))],
        [/^Tests +\d+ (?:passed|failed|skipped)/, tallied('tally')],
        [/^(?:Errors +\d+ errors?$|⎯+ Unhandled Errors)/, () => ({ verdict: 'failed', scope: 'part' })],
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
        [/^Test Suites: +\d/, uncounted(tallied('run'))],
        [/^Tests: +\d/, tallied('tally')],
        [/^FAIL (?:[\w-]+ )?\S+\.[cm]?[jt]sx?(?: |$)/, detail],
        [/^● Test suite failed to run$/, detail],
        [/^● (?!Console$|Validation |Deprecation |Unrecognized |Cannot log )(\S.*)/, detail],
        [/^Jest: .*threshold/, () => ({ verdict: 'failed', scope: 'part' })],
      ],
    },
    {
      tools: ['mocha'],
      kinds: ['test'],
      rules: [
        [/^(\d+) passing \(\d/, passedCount],
        [/^(\d+) failing$/, failedCount],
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
        [/^\(fail\) ([^[]+)/, detail],
      ],
    },
    {
      tools: ['deno-test'],
      kinds: ['test'],
      rules: [
        [/^(?:ok|FAILED) \| \d+ passed/, tallied('run')],
        [/^(.+) \.\.\. FAILED \(\d/, detail],
        [/^error: (?:Test|Type checking) failed/, detail],
      ],
    },
    {
      tools: ['playwright'],
      kinds: ['test'],
      rules: [
        [
          /^(\d+) passed \([\d.]+m?[smh]\)$/,
          (match) => passedCount(match) && { verdict: 'passed', scope: 'tally', passed: Number(match[1]) },
        ],
        [/^✓ +\d+ \S/, () => ({ verdict: 'passed', scope: 'detail' })],
        [/^(\d+) failed$/, failedCount],
        [/^\d+\) (?:\[[^\]]+\] › )?(\S+ › [^─]+)/, detail],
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
