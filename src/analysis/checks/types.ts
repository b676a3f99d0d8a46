import type { SimpleCommand } from '../shell/types.js';

export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build';

/** A project's own check. */
export interface CustomCheck {
  /** A command prefix, matched word by word, such as `./scripts/verify.sh`. */
  command: string;
  kind: CheckKind;
}

/** The tools whose output can be told apart. Each has at least one entry in `formats/`. */
export type Tool =
  | 'biome'
  | 'bun-test'
  | 'bundler'
  | 'cargo'
  | 'cargo-test'
  | 'deno-test'
  | 'dotnet'
  | 'eslint'
  | 'go'
  | 'go-test'
  | 'golangci-lint'
  | 'gradle'
  | 'jest'
  | 'maven'
  | 'mix'
  | 'mocha'
  | 'mypy'
  | 'node-test'
  | 'phpcs'
  | 'phpstan'
  | 'phpunit'
  | 'pint'
  | 'playwright'
  | 'prettier'
  | 'psalm'
  | 'pyright'
  | 'pytest'
  | 'rspec'
  | 'rubocop'
  | 'ruff'
  | 'swift'
  | 'swiftlint'
  | 'tsc'
  | 'unittest'
  | 'vitest';

export interface Identity {
  kind: CheckKind;
  /** Absent for a script or task, which may print any tool's output. */
  tool?: Tool;
  /** It runs several packages or environments, so one's summary does not speak for the rest. */
  several?: boolean;
  /** Under a launcher or in a container: how many of the last arguments are the launched command's own. */
  launched?: number;
  /** The checks in a line of shell that a launcher is given, as by `docker exec web sh -c LINE`. */
  inner?: Check[];
}

export interface Check extends Identity {
  /** The stable, runnable name: as typed with its runner, without pipes, redirects, `cd` or verbosity flags. */
  command: string;
  /** Absent when the check runs where the line starts, or where it runs cannot be known. */
  dir?: string;
  run: SimpleCommand;
  /** The commands behind `run.pipedTo`, whose arguments say how much of the output was dropped. */
  filters?: SimpleCommand[];
  /** A later command of the line may print errors of its own. */
  followed?: boolean;
}

export interface ShellResult {
  output: string;
  /** `unknown` on hosts that give no status. */
  exit: 'zero' | 'nonzero' | 'unknown';
  /** Sent to the background, timed out or interrupted. */
  unfinished: boolean;
}

export interface CheckResult {
  kind: CheckKind;
  command: string;
  dir?: string;
  outcome: 'passed' | 'failed' | 'unknown';
  /** Tests that passed, where a summary gives the number. */
  passed?: number;
  /** Tests that failed, or errors that a linter or compiler counted. */
  failed?: number;
  /** Failing tests, or files with errors: at most 50 of at most 120 characters. Not yet masked. */
  failing?: string[];
}
