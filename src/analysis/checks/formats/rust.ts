import { ANY_KIND, detail, type Format, fails, headingOf, passes, tallied } from './format.js';

/** A test's path, or a doc test's name without its line number. */
const TEST = /^(\w+(?:::\w+)*$|\S+ - .*(?= \(line \d+\)))/;

export function rustFormats(): Format[] {
  return [
    {
      tools: ['cargo-test'],
      kinds: ['test'],
      rules: [
        [/^test result: (?:ok|FAILED)\. /, tallied('part')],
        [/^Summary \[ *[\d.]+s\] \d/, tallied('run')],
        [/^(?:FAIL|SIG[A-Z]+|TIMEOUT) \[ *[\d.]+s\] (?:\([ \d/]+\) )?(\S.*)/, detail],
        [/^test (.+?)(?: \(line \d+\))?(?: - (?:should panic|compile(?: fail)?))? \.\.\. FAILED$/, detail],
        [/^---- (.+?)(?: \(line \d+\))? stdout ----$/, detail],
        [TEST, (match, place) => (headingOf(place, TEST) === 'failures:' ? detail(match) : undefined)],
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
