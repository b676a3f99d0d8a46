import {
  ANY_KIND,
  counted,
  detail,
  type Format,
  noTests,
  type Place,
  passes,
  type Reading,
  stopped,
} from './format.js';

function exited(): Reading {
  return { verdict: 'failed', scope: 'status' };
}

function allPassed(): Reading {
  return { ...passes(), closing: true };
}

/** nox closes with a line for each session. With one session, it closes with that session's own line. */
function noxSucceeded(_: RegExpExecArray, { lines, at }: Place): Reading {
  const isList = lines[at]?.startsWith('nox > * ');
  const closing = isList
    ? lines.slice(0, at).some((line) => line.startsWith('nox > Ran '))
    : !lines.slice(at + 1).some((line) => line.startsWith('nox > '));
  return { verdict: 'passed', scope: 'part', closing };
}

/** Lines by which a run was ended from outside, whatever the tool. */
function endings(): Format {
  return {
    tools: [],
    anyTool: true,
    kinds: ANY_KIND,
    rules: [
      [
        /^(?:Killed|Terminated)(?:: \d+)?$|^(?:\^C|signal: (?:interrupt|terminated)$|Command timed out after )/,
        stopped,
      ],
      [/^\S+: line \d+: +\d+ (?:Killed|Terminated)\b|^zsh: (?:killed|terminated) /, stopped],
      [/^g?make(?:\[\d+\])?: \*\*\* \[[^\]]+\] (?:Killed|Terminated|Interrupt|Error (?:124|130|137|143)$)/, stopped],
      [/^(?:npm (?:error|ERR!) signal |error: script "[^"]+" was terminated by signal )SIG(?:KILL|TERM|INT)/, stopped],
      [
        /^(?:npm (?:error|ERR!)|error:?|ELIFECYCLE|command terminated|task:) .*(?:code|status) (?:137|143)\.?$/,
        stopped,
      ],
      [/^FATAL ERROR: .*JavaScript heap out of memory/, stopped],
      [/^(?:Segmentation fault|Aborted|Abort trap|Bus error)(?:: \d+| \(core dumped\))?$/, exited],
      [/^(?:==\d+==ERROR|SUMMARY): (?:Leak|Address|Thread)Sanitizer/, exited],
      [/^command terminated with exit code [1-9]/, exited],
    ],
  };
}

/** Script and task runners report a task's exit status in words, which a pipe does not hide. */
export function runnerFormats(): Format[] {
  return [
    endings(),
    {
      tools: [],
      kinds: ANY_KIND,
      rules: [
        [
          /^npm (?:error|ERR!) (?:Lifecycle script |code ELIFECYCLE|Test failed|command failed$|command sh -c )/,
          exited,
        ],
        [/^(?:Error: |\[)?(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_(?:(?:RUN|EXEC)_FIRST_)?FAIL)\b/, exited],
        [/^Summary: [1-9]\d* fails, \d+ passes$/, exited],
        [/^error Command failed(?:\.$| with exit code [1-9])/, exited],
        [/^(?:The command failed (?:in|for) workspace|Failed with errors in \d)/, exited],
        [/^(?:error: script "[^"]+" exited with code|Exited with code|ERROR: "[^"]+" exited with) [1-9]/, exited],
        [/^(?:npm|pnpm|yarn|bun) .+ exited with code [1-9]\d*$/, exited],
        [/^g?make(?:\[\d+\])?: (?:\*\*\* \[[^\]]+\] Error \d+$|Target \S+ not remade because of errors)/, exited],
        [/^error: [Rr]ecipe `[^`]+` failed/, exited],
        [/^task: Failed to run task /, exited],
        [/^(?:mise )?ERROR task failed/, exited],
        [/^(?:rake|rails) aborted!$/, exited],
        [/^Script .+ returned with error code [1-9]/, exited],
        [/^ERROR +run failed: command +exited/, exited],
        [/^Failed: +\S+#\S+/, exited],
        [/^(?:> +)?(?:NX|Lerna \(powered by Nx\)) +(?:Running|Ran) targets? .* failed$/, exited],
        [/^(?:Failed tasks:$|lerna ERR! .* exited [1-9])/, exited],
        [/^(?:> +)?(?:NX|Lerna \(powered by Nx\)) +Successfully ran target/, allPassed],
        [/^lerna success run Ran npm script /, allPassed],
        [/^(?:NX +No tasks were run|No projects matched the filters|lerna success run No packages found)/, noTests],
        [
          /^Tasks: +(\d+) successful, (\d+) total$/,
          ([, done, total]) => (done !== total ? exited() : done === '0' ? noTests() : allPassed()),
        ],
        [/^(?:evaluation failed :\(|[\w.-]+: FAIL (?:code -?\d|✖)|ERROR: +[\w.-]+: commands failed)/, exited],
        [/^congratulations :\)/, allPassed],
        [/^nox > (?:Session .+ (?:failed|aborted)\b|\* .+: (?:failed|aborted)\b)/, exited],
        [/^nox > Session .+ interrupted/, stopped],
        [/^nox > (?:Session .+ was successful|\* .+: success)/, noxSucceeded],
        [/^nox > (?:Session .+ skipped|\* .+: skipped)/, noTests],
        [/^(?:FAILED|ERROR): Build did NOT complete successfully/, exited],
      ],
    },
    {
      // pre-commit
      tools: [],
      kinds: ['lint'],
      rules: [
        [/^([^.].{0,78}?)\.{3,}Failed$/, ([, name]) => ({ verdict: 'failed', scope: 'part', name })],
        [
          /^- hook id: \S+$/,
          (_, { lines, at }) => (/^- (?:exit code|files were)/.test(lines[at + 1] ?? '') ? exited() : undefined),
        ],
        [/^[^.].{0,78}\.Passed$/, () => ({ verdict: 'passed', scope: 'part' })],
        [/^[^.].{0,78}\(no files to check\)Skipped$/, noTests],
      ],
    },
    {
      // CTest and Bazel
      tools: [],
      kinds: ['test'],
      rules: [
        [
          /^\d+% tests passed, (\d+) tests? failed out of (\d+)$/,
          ([, failed, total]) => counted('run', Number(total) - Number(failed), Number(failed)),
        ],
        [/^\d+\/\d+ Test +#\d+: (\S+) \.*\*\*\*(?:Failed|Timeout|Exception)/, detail],
        [/^\d+ - (\S+) \((?:Failed|Timeout|SEGFAULT|Subprocess aborted)\)/, detail],
        [/^Errors while running CTest/, exited],
        [/^(?:No tests were found!!!|ERROR: No test targets were found)/, noTests],
        [/^(\/\/\S+) +(?:FAILED|TIMEOUT)\b/, detail],
        [
          /^Executed \d+ out of (\d+) tests?: (?:(\d+) tests? pass)?/,
          ({ 1: total, 2: passed = 0, input }) => {
            const failed = [...input.matchAll(/\b(\d+) fail/g)].reduce((sum, [, count]) => sum + Number(count), 0);
            return failed > 0 || total === passed ? counted('run', Number(passed), failed) : stopped();
          },
        ],
      ],
    },
    { tools: [], kinds: ['build'], rules: [[/^INFO: Build completed successfully/, passes]] },
  ];
}
