import {
  ANY_KIND,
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
} from './format.js';

/** XCTest repeats its totals for each enclosing suite, and counts failed assertions rather than failed tests. */
function executed([, total, skipped = '0', failures]: RegExpExecArray, { lines, at }: Place): Reading | undefined {
  const suite = /^Test Suite '(.+)' (?:passed|failed) at /.exec(lines[at - 1] ?? '')?.[1];
  const isWhole = suite === undefined || suite === 'All tests' || suite === 'Selected tests';
  if (!isWhole) return failures === '0' ? undefined : { verdict: 'failed', scope: 'detail' };
  const ran = Number(total) - Number(skipped);
  const named = lines.filter((line) => /^Test Case '.+' failed \(/.test(line)).length;
  const failed = Math.min(ran, Number(failures), named || Number(failures));
  return counted('part', ran - failed, failed);
}

/** Swift Testing runs after XCTest, so its summary is only a tally: a failure of XCTest may lie above a cut. */
function testRun([, total, verdict]: RegExpExecArray, { lines }: Place): Reading {
  if (verdict === 'passed') return counted('tally', Number(total), 0);
  const failed = lines.filter((line) => /^\S+ +Test (?!run with).+ failed after /.test(line)).length;
  return failed > 0 ? counted('part', Math.max(0, Number(total) - failed), failed) : fails();
}

export function swiftFormats(): Format[] {
  return [
    {
      tools: ['swift'],
      kinds: ['test'],
      rules: [
        [/^Executed (\d+) tests?, with (?:(\d+) tests? skipped and )?(\d+) failures? /, executed],
        [/^Test Suite '.+' failed at /, alsoFails],
        [/^Test [Cc]ase '(.+)' failed (?:\(|on ')/, detail],
        [/^(?:\S+ +)?Test run with (\d+) tests? (?:in \d+ suites? )?(passed|failed) after /, testRun],
        [/^\S+ +Test (?!run with|case )(.+?) (?:with \d+ test cases )?(?:failed after \d|recorded an issue)/, detail],
        [/^warning: No matching test cases were run/, noTests],
        [/^\*\* TEST (?:EXECUTE )?SUCCEEDED \*\*/, () => ({ ...passes(), closing: true })],
        [/^\*\* TEST (?:EXECUTE )?FAILED \*\*/, fails],
        [/^(?:error: )?Exited with (?:unexpected )?signal code \d/, alsoFails],
      ],
    },
    {
      tools: ['swift'],
      kinds: ['build'],
      rules: [[/^(?:Build complete!|Build of \w+ '\S+' complete!|\*\* (?:TEST )?BUILD SUCCEEDED \*\*)/, passes]],
    },
    {
      tools: ['swiftlint'],
      kinds: ['lint'],
      rules: [
        [/^Done linting! Found \d+ violations?, (\d+) serious/, errors],
        [/^([^\s:]+\.swift):\d+(?::\d+)?: error: [^:]+ Violation: /, detail],
      ],
    },
    {
      tools: ['swift'],
      kinds: ANY_KIND,
      rules: [
        [/^[^\s:]+\.swift:\d+(?::\d+)?: (?:error|Fatal error): /, detail],
        [/^(?:\*\* (?:TEST )?BUILD FAILED \*\*|error: (?:fatalError|[Bb]uild failed)$)/, fails],
      ],
    },
  ];
}
