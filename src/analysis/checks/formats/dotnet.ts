import { counted, detail, type Format, fails, passes } from './format.js';

export function dotnetFormats(): Format[] {
  return [
    {
      tools: ['dotnet'],
      kinds: ['test'],
      rules: [
        [
          /^(?:Passed|Failed)! +- Failed: +(\d+), Passed: +(\d+)/,
          ([, failed, passed]) => counted('part', Number(passed), Number(failed)),
        ],
        [
          /^Test summary: total: \d+, failed: (\d+), succeeded: (\d+)/,
          ([, failed, passed]) => counted('run', Number(passed), Number(failed)),
        ],
        [/^Failed (\S+) \[[\d<]/, detail],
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
