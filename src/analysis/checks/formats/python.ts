import {
  alsoFails,
  detail,
  errors,
  type Format,
  fails,
  noTests,
  type Place,
  passes,
  type Reading,
  stopped,
  tallied,
} from './format.js';

/** The closing `OK` is too common a word to trust. Had anything failed, `FAILED` would follow this line. */
function unittestRan([, total]: RegExpExecArray, { lines, at }: Place): Reading {
  const allSkipped = lines.slice(at + 1, at + 3).includes(`OK (skipped=${total})`);
  return total === '0' || allSkipped ? noTests() : { verdict: 'passed', scope: 'part' };
}

/** A test that fails as expected has run. */
function pytestSummary(match: RegExpExecArray): Reading {
  const reading = tallied('run')(match);
  return reading.verdict === 'none' && /\d x(?:failed|passed)/.test(match.input)
    ? { verdict: 'passed', scope: 'part' }
    : reading;
}

export function pythonFormats(): Format[] {
  return [
    {
      tools: ['pytest'],
      kinds: ['test'],
      rules: [
        [
          /^(?:=+ )?(?:\d+ [a-z]+(?: [a-z]+)?, ){0,8}\d+ (?:subtests )?(?:x?passed|x?failed|errors?|skipped|deselected|warnings?|rerun) in [\d.]+ ?s/,
          pytestSummary,
        ],
        [/^(?:=+ )?no tests ran in \d/, () => ({ verdict: 'none', scope: 'run' })],
        [
          /^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit|Interrupted: |xdist\.\S+Interrupted|session-timeout)/,
          stopped,
        ],
        [/^(?:\S+:\d+: KeyboardInterrupt|\(to show a full traceback on KeyboardInterrupt|\++ Timeout \++$)/, stopped],
        [/^(?:INTERNALERROR> |Fatal Python error: )/, () => ({ verdict: 'failed', scope: 'status' })],
        [/^!+ stopping after \d+ failures? !+$/, alsoFails],
        [/^(?:FAILED|ERROR) ([^\s:]+\.py(?:::[^\s[]+\[.*?\](?= - |$)|::\S+)?)(?: |$)/, detail],
        [/^([^\s:]+\.py::[^\s[]+(?:\[.*\])?) (?:FAILED|ERROR)\b/, detail],
        [/^=+ (?:FAILURES|ERRORS) =+$/, detail],
        [/^\S+\.py [.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$/, detail],
        [/^(?:FAIL Required test coverage|(?:ERROR: )?Coverage failure: total of)/, alsoFails],
      ],
    },
    {
      tools: ['unittest'],
      kinds: ['test'],
      rules: [
        [/^Ran (\d+) tests? in [\d.]+s$/, unittestRan],
        [/^NO TESTS RAN/, noTests],
        [/^FAILED \((?:failures|errors|unexpected successes|skipped|expected failures)=\d/, fails],
        [/^(?:FAIL|ERROR): (\w+ \([\w.]+\))/, detail],
      ],
    },
    {
      tools: ['mypy'],
      kinds: ['typecheck', 'lint'],
      rules: [
        [/^Success: no issues found in \d/, passes],
        [/^Found (\d+) errors? in \d+ files? \(/, errors],
        [/^([^\s:]+\.pyi?):\d+(?::\d+)?: error: /, detail],
      ],
    },
    {
      tools: ['pyright'],
      kinds: ['typecheck', 'lint'],
      rules: [
        [/^(\d+) errors?, \d+ warnings?, \d+ (?:information|note)/, errors],
        [/^([^\s:]+\.pyi?):\d+:\d+ - error: /, detail],
      ],
    },
    {
      tools: ['ruff'],
      kinds: ['lint', 'typecheck'],
      rules: [
        [/^All checks passed!$/, passes],
        [/^\d+ files? already formatted$/, passes],
        [/^Found \d+ errors? \(\d+ fixed, (\d+) remaining\)/, errors],
        [/^\d+ files? would be reformatted/, fails],
        [/^Would reformat: (.+)/, detail],
        [/^([^\s:]+\.pyi?):\d+:\d+: (?!E902)[A-Z]+\d+ /, detail],
        [/^[A-Z]{1,5}\d{3,4} \[\*\] /, detail],
      ],
    },
    { tools: ['ruff', 'biome', 'tsc'], kinds: ['lint', 'typecheck'], rules: [[/^Found (\d+) errors?\.$/, errors]] },
  ];
}
