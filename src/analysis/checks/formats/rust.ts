import { ANY_KIND, detail, type Format, fails, passes, tallied } from './format.js';

export function rustFormats(): Format[] {
  return [
    {
      tools: ['cargo-test'],
      kinds: ['test'],
      rules: [
        // The last binary is usually the doc tests, often none, and Cargo gets there only if the rest passed.
        [/^test result: (?:ok|FAILED)\. /, (match) => tallied('part')(match) ?? { verdict: 'passed', scope: 'part' }],
        [/^Summary \[ *[\d.]+s\] \d/, tallied('run')],
        [/^test (.+) \.\.\. FAILED$/, detail],
        [/^---- (.+) stdout ----$/, detail],
        [/^error: (?:(?:doc)?test failed, to rerun|test run failed|\d+ targets? failed)/, fails],
      ],
    },
    {
      tools: ['cargo'],
      kinds: ['build', 'typecheck', 'lint'],
      rules: [
        [/^Finished (?:`[\w-]+` profile|dev|release) \[/, passes],
        [/^Diff in ([^\s:]+\.rs)/, detail],
      ],
    },
    {
      tools: ['cargo', 'cargo-test'],
      kinds: ANY_KIND,
      rules: [
        [/^error\[E\d+\]: /, detail],
        [/^error: could not compile /, fails],
      ],
    },
  ];
}
