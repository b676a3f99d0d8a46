import { ANY_KIND, counted, detail, type Format, fails, passes } from './format.js';

export function jvmFormats(): Format[] {
  return [
    {
      tools: ['maven'],
      kinds: ANY_KIND,
      rules: [
        [/^\[INFO\] BUILD SUCCESS$/, passes],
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
        [/^BUILD SUCCESSFUL in \d/, passes],
        [
          /^(?:BUILD FAILED in \d|FAILURE: Build (?:failed|completed with))/,
          () => ({ verdict: 'failed', scope: 'status' }),
        ],
        [
          /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?/,
          ([, total, failed, skipped = 0]) =>
            counted('part', Number(total) - Number(failed) - Number(skipped), Number(failed)),
        ],
        [/^> Task \S+ FAILED$/, detail],
        [/^([\w.$]+ > .+) FAILED$/, detail],
      ],
    },
  ];
}
