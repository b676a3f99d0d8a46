import {
  ANY_KIND,
  alsoFails,
  counted,
  detail,
  type Format,
  fails,
  noTests,
  type Place,
  passes,
  type Reading,
} from './format.js';

/** `1 doctest, 3 tests, 1 failure, 2 excluded`. Excluded tests are part of the total, unless they are in brackets. */
function totals({ input }: RegExpExecArray, { lines }: Place): Reading {
  const sum = (words: string): number =>
    [...input.matchAll(new RegExp(`(?:^|, )(\\d+) (?:${words})`, 'g'))].reduce((all, [, n]) => all + Number(n), 0);
  const failed = sum('failure|invalid');
  const total = sum('test|doctest|propert|feature');
  // Some releases leave excluded tests out of the total without brackets, and only this line tells those runs apart.
  const passed = total - failed - sum('skipped');
  const noneLeft = passed === sum('excluded') || lines.includes('All tests have been excluded.');
  const ran = passed > sum('excluded') ? passed - sum('excluded') : noneLeft ? 0 : passed;
  return counted('run', ran, failed);
}

export function elixirFormats(): Format[] {
  return [
    {
      tools: ['mix'],
      kinds: ['test'],
      rules: [
        [/^(?:\d+ (?:tests?|doctests?|propert(?:y|ies)|features?), ){1,4}\d+ failures?(?:$|, \d| \(\d)/, totals],
        [
          /^Result: (\d+)(?:\/(\d+))? passed(?:$|, \d| \(\d)/,
          ([, passed, total = passed]) => counted('run', Number(passed), Number(total) - Number(passed)),
        ],
        [/^Failed: \d+ (?:tests?|doctests?|propert(?:y|ies))(?:$|, \d)/, alsoFails],
        [/^(?:There are no tests to run|Result: 0 tests|All tests have been excluded\.)/, noTests],
        [/^0 failures$/, (_, { lines, at }) => (lines[at - 1]?.startsWith('Finished in ') ? noTests() : undefined)],
        // The number after a doctest's function counts the module's examples.
        [
          /^\d+\) ((?:test|doctest|property|feature) .+?)(?: \(\d+\))?( \([A-Z][\w.]*\))$/,
          ([, test, module]) => ({ verdict: 'failed', scope: 'detail', name: `${test}${module}` }),
        ],
        [/^\d+\) ([A-Z][\w.]*): failure on setup_all/, detail],
        [
          /^(?:Coverage test failed, threshold not met|FAILED: Expected minimum coverage|ERROR! Test suite aborted after successful)/,
          alsoFails,
        ],
      ],
    },
    {
      tools: ['mix'],
      kinds: ['lint'],
      rules: [
        [/^\d+ mods\/funs, found (?:no issues|(\d))/, ([, found]) => (found ? fails() : passes())],
        [/^\*\* \(Mix\) mix format failed/, fails],
      ],
    },
    {
      tools: ['mix'],
      kinds: ['typecheck', 'lint'],
      rules: [
        [/^done \(passed successfully\)$/, passes],
        [/^(?:done \(warnings were emitted\)|Halting VM with exit status [1-9])/, fails],
      ],
    },
    {
      tools: ['mix'],
      kinds: ['build'],
      rules: [[/^Generated \w+ app$/, () => ({ verdict: 'passed', scope: 'part' })]],
    },
    {
      tools: ['mix'],
      kinds: ANY_KIND,
      rules: [
        [/^== Compilation error in file (\S+) ==$/, detail],
        [/^(?:Compilation failed due to warnings|\*\* \((?:Compile|Syntax|TokenMissing)Error\) )/, fails],
      ],
    },
  ];
}
