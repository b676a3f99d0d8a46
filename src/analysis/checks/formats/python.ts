import { detail, errors, type Format, fails, passes, tallied } from './format.js';

export function pythonFormats(): Format[] {
  return [
    {
      tools: ['pytest'],
      kinds: ['test'],
      rules: [
        [/^(?:=+ )?(?:\d+ [a-z]+, ){0,8}\d+ [a-z]+ in [\d.]+ ?s/, tallied('run')],
        [/^(?:FAILED|ERROR) ([^\s:]+\.py(?:::\S+)?)(?: |$)/, detail],
        [/^([^\s:]+\.py::\S+) (?:FAILED|ERROR)\b/, detail],
        [/^=+ (?:FAILURES|ERRORS) =+$/, detail],
        [/^\S+\.py [.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$/, detail],
        [/^FAIL Required test coverage/, () => ({ verdict: 'failed', scope: 'part' })],
      ],
    },
    {
      tools: ['unittest'],
      kinds: ['test'],
      rules: [
        // The closing `OK` is too common a word to trust. Had anything failed, `FAILED` would follow this line.
        [/^Ran [1-9]\d* tests? in [\d.]+s$/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^FAILED \((?:failures|errors)=\d/, fails],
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
