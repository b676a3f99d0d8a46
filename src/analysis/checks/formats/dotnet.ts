import { counted, detail, type Format, fails, noTests, passes, stopped } from './format.js';

export function dotnetFormats(): Format[] {
  return [
    {
      tools: ['dotnet'],
      kinds: ['test'],
      rules: [
        [
          /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+)/,
          ([, failed, passed]) => counted('part', Number(passed), Number(failed)),
        ],
        [
          /^Test summary: total: \d+, failed: (\d+), succeeded: (\d+)/,
          ([, failed, passed]) => ({ ...counted('run', Number(passed), Number(failed)), closing: true }),
        ],
        [/^Failed (\S.*) \[[\d<][^\]]*\]$/, detail],
        [/^Test Run Failed\.$/, fails],
        [/^No test (?:matches the given testcase filter|is available in)/, noTests],
        [/^(?:Test Run Aborted|The active test run was aborted)/, stopped],
      ],
    },
    {
      tools: ['dotnet'],
      kinds: ['build'],
      rules: [
        [/^Build succeeded(?:\.$| in \d| with \d+ warning)/, passes],
        [/^0 Error\(s\)$/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^(?:Build FAILED\.|Build failed with \d|[1-9]\d* Error\(s\)$)/, fails],
        [/^([^\s(]+)\(\d+,\d+\): error (?!TS)[A-Z]+\d*: /, detail],
      ],
    },
  ];
}
