import { ANY_KIND, alsoFails, counted, detail, type Format, fails, noTests, passes } from './format.js';

/** Tells `test` and `integrationTest` from the tasks that prepare them. */
function isTestTask({ input }: RegExpExecArray): boolean {
  return /:(?!compile|process|generate|kapt|ksp|pre)(?:test|\w+Test)(?: |$)/.test(input);
}

export function jvmFormats(): Format[] {
  return [
    {
      tools: ['maven', 'gradle'],
      kinds: ['test'],
      rules: [
        [/^\[INFO\] (?:No tests to run|Tests are skipped)\.$/, noTests],
        [/^(?:> )?No tests found for given includes/, noTests],
        [/^> Task \S*:\w*[tT]est\w* (?:NO-SOURCE|SKIPPED)$/, (match) => (isTestTask(match) ? noTests() : undefined)],
        [
          /^> Task \S*:\w*[tT]est\w*(?: UP-TO-DATE| FROM-CACHE)?$/,
          (match) => (isTestTask(match) ? { verdict: 'passed', scope: 'detail' } : undefined),
        ],
      ],
    },
    {
      tools: ['maven'],
      kinds: ANY_KIND,
      rules: [
        [/^\[INFO\] BUILD SUCCESS$/, () => ({ ...passes(), closing: true })],
        [/^\[INFO\] BUILD FAILURE$/, fails],
        [
          /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$/,
          ([, total, failures, errors, skipped]) => {
            const failed = Number(failures) + Number(errors);
            return counted('part', Number(total) - failed - Number(skipped), failed);
          },
        ],
        [/^(?:\[ERROR\] )?(?!Tests run)(\S+) +(?:-- )?Time elapsed: [^<]+<<< (?:FAILURE|ERROR)!/, detail],
        [/^\[ERROR\] (?:COMPILATION ERROR|Failed to execute goal |Tests run: )/, detail],
        // All that a short `tail` leaves of a failed build.
        [
          /^\[ERROR\] (?:\[Help 1\] http|Re-run Maven using|To see the full stack trace)/,
          () => ({ verdict: 'failed', scope: 'status' }),
        ],
      ],
    },
    {
      tools: ['gradle'],
      kinds: ANY_KIND,
      rules: [
        [/^BUILD SUCCESSFUL in \d/, () => ({ ...passes(), closing: true })],
        [
          /^(?:BUILD FAILED in \d|FAILURE: Build (?:failed|completed with))/,
          () => ({ verdict: 'failed', scope: 'status' }),
        ],
        [
          /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?/,
          ([, total, failed, skipped = 0]) =>
            counted('part', Number(total) - Number(failed) - Number(skipped), Number(failed)),
        ],
        [/^> Task \S+ FAILED$/, alsoFails],
        [/^([\w.$]+ > .+) FAILED$/, detail],
      ],
    },
  ];
}
