import { readdirSync, readFileSync } from 'node:fs';
import { type CheckResult, readOutcomes, type ShellResult } from '../../src/analysis/checks/outcome.js';
import { recogniseChecks } from '../../src/analysis/checks/recognise.js';
import { analyseShell } from '../../src/analysis/shell/analyse.js';

const FOLDER = new URL('../fixtures/check-output/', import.meta.url);

export interface Capture {
  command: string;
  exit: 'zero' | 'nonzero';
  output: string;
}

/** A fixture is `$ COMMAND`, `exit STATUS`, then both streams as the tool wrote them. */
export function capture(name: string): Capture {
  const [command = '', status, ...lines] = readFileSync(new URL(`${name}.txt`, FOLDER), 'utf8').split('\n');
  return { command: command.slice(2), exit: status === 'exit 0' ? 'zero' : 'nonzero', output: lines.join('\n') };
}

export const printed = (...names: string[]): string => names.map((name) => capture(name).output).join('');

/** Fixtures are named `TOOL.EXPECTATION`. */
export function captures(expectation: string): string[] {
  const names = readdirSync(FOLDER).filter((file) => file.endsWith(`.${expectation}.txt`));
  if (names.length === 0) throw new Error(`No fixture expects ${expectation}`);
  return names.map((file) => file.slice(0, -'.txt'.length));
}

export function results(line: string, output: string, exit: ShellResult['exit'], unfinished = false): CheckResult[] {
  return readOutcomes(recogniseChecks(analyseShell(line).commands), { output, exit, unfinished });
}

export function outcomes(...args: Parameters<typeof results>): CheckResult['outcome'][] {
  return results(...args).map(({ outcome }) => outcome);
}

export function lineCount(name: string): number {
  return capture(name).output.split('\n').length - 1;
}

/** The outcome of the captured command behind `| head` or `| tail`, which exit 0, as a host that trims reports it. */
export function piped(name: string, filter: 'head' | 'tail', count: number): CheckResult['outcome'] | undefined {
  const { command, output } = capture(name);
  const lines = output.replace(/\n$/, '').split('\n');
  const kept = filter === 'head' ? lines.slice(0, count) : lines.slice(-count);
  return outcomes(`${command} 2>&1 | ${filter} -${count}`, kept.join('\n').trim(), 'zero')[0];
}
