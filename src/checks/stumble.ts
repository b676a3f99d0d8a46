import { plainLines, withoutTaskLabel } from './lines.js';
import type { ShellResult } from './types.js';

export type Stumble =
  | 'not-found'
  | 'missing-script'
  | 'bad-usage'
  | 'wrong-directory'
  | 'unmatched-glob'
  | 'permission'
  | 'missing-module'
  | 'rejected';

function patterns(): [Stumble, RegExp][] {
  return [
    ['unmatched-glob', /^(?:zsh|\(eval\)):(?:\d+:)? no matches found: /],
    ['wrong-directory', /^\S+:(?: line \d+:| \d+:)? ?cd:(?:\d+:)? /],
    ['not-found', /^\S+:(?: line \d+:| \d+:|\d+:)? (?:\S+: (?:command )?not found$|command not found: )/],
    ['missing-script', /^(?:npm (?:error|ERR!) Missing script|make: \*\*\* No rule to make target)/],
  ];
}

function classify(lines: readonly string[]): Stumble | undefined {
  const known = patterns();
  for (const line of lines) {
    const found = known.find(([, pattern]) => pattern.test(line) || pattern.test(withoutTaskLabel(line)));
    if (found) return found[0];
  }
  return undefined;
}

export function neverStarted(lines: readonly string[]): boolean {
  return classify(lines) !== undefined;
}

export function readStumble(result: ShellResult): Stumble | undefined {
  return classify(plainLines(result.output));
}
