import type { EnvironmentFailure } from '../../events/values.js';
import { withoutTaskLabel } from './lines.js';

export interface Obstacle {
  cause: EnvironmentFailure;
  /** The tool could not start, yet prints a failing summary, which must be ignored. */
  posesAsFailure: boolean;
}

type Entry = readonly [EnvironmentFailure, RegExp];

/** Captures the message from `bash: line 1: `, `/bin/sh: 1: `, `zsh:1: ` and `(eval):1: `. */
const SHELL = /^(?:(?:\/[\w.-]+){1,6}\/)?(?:(?:ba|da|z)?sh|\(eval\)):(?: -c:| eval:)?(?: line \d+:| ?\d+:)? ?(.+)/;

function shellMessages(): Entry[] {
  return [
    ['unmatched-glob', /^no matches found: /],
    ['wrong-directory', /^cd:(?:\d+:)? (?:no such file|can't cd to|.*: No such file or directory$)/],
    // zsh reads `echo ===` as a request for the path of a program named `==`.
    ['bad-usage', /^(?:=+ not found$|parse error near|syntax error near|Syntax error: |unexpected EOF while)/],
    ['not-found', /^(?:command not found: |\S+: (?:command )?not found$)/],
    ['permission', /^(?:permission denied:|operation not permitted:|\S+: Permission denied$)/],
  ];
}

function toolMessages(): Entry[] {
  return [
    ['not-found', /^(?:\/usr\/bin\/)?env: \S+: No such file or directory$/],
    ['not-found', /^(?:\S+ ?: |\| )?The term '[^']+' is not recognized as (?:a|the) name of a cmdlet/],
    ['not-found', /^g?make(?:\[\d+\])?: \S+: (?:No such file or directory|Command not found)$/],
    ['not-found', /^(?:error: Failed to spawn: |bundler: command not found: |pyenv: \S+: command not found)/],
    ['not-found', /^npm (?:error|ERR!) could not determine executable to run/],
    ['not-found', /^\[?ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\]?\s+Command "[^"]+" not found/],
    ['missing-script', /^npm (?:error|ERR!) [Mm]issing script: /],
    ['missing-script', /^(?:Error: |\[)?ERR_PNPM_(?:RECURSIVE_RUN_)?NO_SCRIPT\b/],
    [
      'missing-script',
      /^(?:error:? (?:Script not found "|Command "[^"]+" not found)|Usage Error: Couldn't find a script)/,
    ],
    ['missing-script', /^g?make: \*\*\* No rule to make target [`'][^']+'\. +Stop/],
    ['missing-script', /^(?:error: Justfile does not contain recipe|task: Task "[^"]+" does not exist)/],
    ['missing-script', /^(?:mise ERROR no task \S+ found|Don't know how to build task '|Task '[^']+' not found in )/],
    ['missing-script', /^\*\* \(Mix\) The task "[^"]+" could not be found/],
    ['missing-script', /^ {2}(?:Script "[^"]+" is not defined in this package|Command "[^"]+" is not defined\.)/],
    ['wrong-directory', /^(?:\*\* \(Mix\) Could not find a Mix\.Project|error: Could not find Package\.swift)/],
    [
      'wrong-directory',
      /^(?:fatal: not a git repository|error: could not find `Cargo\.toml`|go: cannot find main module)/,
    ],
    ['wrong-directory', /^npm (?:error|ERR!) enoent .*package\.json/],
    ['wrong-directory', /^(?:Error: |\[)?ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)/],
    ['wrong-directory', /^(?:mise ERROR no tasks defined|Could not locate Gemfile|error: No justfile found)/],
    ['wrong-directory', /^(?:g?make: \*\*\* No targets specified and no makefile|MSBUILD : error MSB1003)/],
    ['wrong-directory', /^(?:go: go\.mod file not found|ERROR: file or directory not found: )/],
    [
      'bad-usage',
      /^(?:[Ee]rror: |ERROR: )?(?:Invalid usage: )?[Uu]nknown (?:shorthand )?(?:flag|option|command|switch):? ["'`-]/,
    ],
    ['bad-usage', /^error: (?:unrecognized subcommand|unexpected argument|no such command:) ['`]/],
    ['bad-usage', /^[\w./-]+: (?:(?:illegal|invalid|unrecognized|unknown|bad) option|error: unrecognized arguments)/],
    [
      'bad-usage',
      /^(?:flag provided but not defined: |CACError: Unknown option|Invalid option '-|git: '\S+' is not a git)/,
    ],
    ['bad-usage', /^(?:● Unrecognized CLI Parameter|error TS502[35]: Unknown compiler option '-)/],
    ['bad-usage', /^go: cannot write multiple packages to non-directory/],
    ['permission', /^(?:npm (?:error|ERR!) code EACCES|sudo: a (?:password|terminal) is required)/],
    ['permission', /^permission denied while trying to connect to the [Dd]ocker/],
    ['missing-module', /^(?:\S*python[\d.]*|ModuleNotFoundError): No module named /],
    ['missing-module', /^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '[@a-z]/],
    ['missing-module', /^go: updates to go\.mod needed/],
    ['rejected', /^(?:<tool_use_error>Blocked: |mise ERROR Config files in .* are not trusted)/],
    [
      'rejected',
      /^(?:error: externally-managed-environment|(?:ERROR\s+|Usage Error: )This project is configured to use)/,
    ],
  ];
}

function posingMessages(): Entry[] {
  return [
    ['wrong-directory', /^pattern \S+ (?:directory prefix \S+ does not contain main module|lstat \S+ no such file)/],
    ['wrong-directory', /^stat \S+ directory not found$/],
    ['wrong-directory', /^\[ERROR\] The goal you specified requires a project to execute/],
    ['wrong-directory', /^(?:\S+ )?E902 No such file or directory/],
    ['bad-usage', /^(?:named files must be \.go files|\[ERROR\] Unknown lifecycle phase)/],
  ];
}

/** The first message that shows a command could not do its job here. Every pattern is anchored, so source text rarely matches. */
export function findObstacle(lines: readonly string[]): Obstacle | undefined {
  const [ofShell, ofTools, posing] = [shellMessages(), toolMessages(), posingMessages()];
  const find = (entries: readonly Entry[], text: string | undefined): EnvironmentFailure | undefined =>
    text ? entries.find(([, pattern]) => pattern.test(text))?.[0] : undefined;
  for (const raw of lines) {
    // Indented lines are quoted by something else. pnpm pads its codes with thin spaces.
    const line = withoutTaskLabel(raw).replace(/^\u2009/, '');
    const posed = find(posing, raw);
    const cause =
      posed ??
      find(ofShell, SHELL.exec(line)?.[1]) ??
      find(ofTools, line) ??
      (line === raw ? undefined : find(ofTools, raw));
    if (cause) return { cause, posesAsFailure: posed !== undefined };
  }
  return undefined;
}
