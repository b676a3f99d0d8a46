import { describe, expect, it } from 'vitest';
import { readEnvironmentFailure } from '../../src/analysis/checks/environment.js';
import type { ShellResult } from '../../src/analysis/checks/outcome.js';
import type { EnvironmentFailure } from '../../src/events/values.js';
import { capture, captures, outcomes } from './support.js';

const CAPTURED: EnvironmentFailure[] = [
  'not-found',
  'missing-script',
  'bad-usage',
  'wrong-directory',
  'unmatched-glob',
  'permission',
  'missing-module',
];

function stumble(output: string, exit: ShellResult['exit'] = 'nonzero'): EnvironmentFailure | undefined {
  return readEnvironmentFailure({ output, exit, unfinished: false });
}

describe.each(CAPTURED)('%s', (expected) => {
  it.each(captures(expected))('is read from %s, also behind a pipe that exits 0', (name) => {
    const { output } = capture(name);
    expect([stumble(output), stumble(output, 'zero')]).toEqual([expected, expected]);
  });

  it.each(captures(expected))('does not make %s a failed check', (name) => {
    const { command, output, exit } = capture(name);
    expect(outcomes(command, output, exit).filter((outcome) => outcome !== 'unknown')).toEqual([]);
  });
});

it.each<[string, EnvironmentFailure]>([
  ['Exit code 127\n(eval):1: command not found: just', 'not-found'],
  ['(eval):cd:1: no such file or directory: web', 'wrong-directory'],
  ['(eval):3: == not found', 'bad-usage'],
  ['grep: invalid option -- P', 'bad-usage'],
  ["error: unrecognized subcommand 'run'\n\nUsage: wrap <COMMAND>", 'bad-usage'],
  ['mise ERROR Config files in ~/project/mise.toml are not trusted.', 'rejected'],
  ['<tool_use_error>Blocked: sleep 30 followed by: ls', 'rejected'],
])('%j is %s', (output, expected) => {
  expect(stumble(output)).toBe(expected);
});

describe('no stumble', () => {
  it('is read from any real passing or failing check', () => {
    const names = [...captures('pass'), ...captures('fail')];
    expect(names.filter((name) => stumble(capture(name).output))).toEqual([]);
  });

  it.each([
    'ls: notes.md: No such file or directory',
    'docker not found',
    "12:  throw new Error('bash: x: command not found');",
    "Error: Cannot find module './sum.js'",
    "make: *** No rule to make target 'sum.c', needed by 'sum.o'.  Stop.",
    "The user doesn't want to proceed with this tool use.",
  ])('is read from %j', (output) => {
    expect(stumble(output)).toBeUndefined();
  });

  it('is read from a message that a test printed', () => {
    expect(stumble(`sh: 1: git: not found\n${capture('vitest.fail').output}`)).toBeUndefined();
  });

  it('is read from a long log that was printed successfully', () => {
    expect(stumble(`${'a line\n'.repeat(40)}sh: 1: git: not found`, 'zero')).toBeUndefined();
  });
});
