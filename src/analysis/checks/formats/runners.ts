import { ANY_KIND, type Format, passes, type Reading } from './format.js';

function exited(): Reading {
  return { verdict: 'failed', scope: 'status' };
}

/** Script and task runners report a task's exit status in words, which a pipe does not hide. */
export function runnerFormats(): Format[] {
  return [
    {
      tools: [],
      kinds: ANY_KIND,
      rules: [
        [/^npm (?:error|ERR!) (?:Lifecycle script |code ELIFECYCLE|Test failed)/, exited],
        [/^(?:Error: |\[)?(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL)\b/, exited],
        [/^error Command failed with exit code [1-9]/, exited],
        [/^error: script "[^"]+" exited with code [1-9]/, exited],
        [/^g?make(?:\[\d+\])?: \*\*\* \[[^\]]+\] Error \d+$/, exited],
        [/^error: [Rr]ecipe `[^`]+` failed/, exited],
        [/^task: Failed to run task /, exited],
        [/^(?:mise )?ERROR task failed/, exited],
        [/^rake aborted!$/, exited],
        [/^ERROR +run failed: command +exited/, exited],
        [/^NX +Running targets? .* failed$/, exited],
        [/^NX +Successfully ran target/, passes],
        [
          /^Tasks: +(\d+) successful, (\d+) total$/,
          ([, done, total]) => (done !== total ? exited() : done === '0' ? undefined : passes()),
        ],
      ],
    },
  ];
}
