import type { SimpleCommand } from '../shell/types.js';
import type { Tool } from './types.js';

const NOISE = /^--(?:verbose|quiet|silent|(?:no-)?colou?rs?|pretty|no-pretty|no-header|no-progress|nologo)(?:=\w+)?$/;

/** Options that take a value, as `--tb short` or `--tb=short`, with the values that change only the presentation. */
const NOISY_VALUE =
  /^(?:--colou?rs?=(?:always|never|auto|yes|no|off|force)|--pretty=(?:true|false)|--reporter=(?:verbose|dot|default|basic|line|list|spec)|--tb=\w+|--loglevel=\w+|--console=\w+|--verbosity=\w+)$/;

/** Whether a short flag changes only the output. That depends on the program. */
function isShortNoise(arg: string, program: string, tool: Tool | undefined): boolean {
  if (tool === 'maven') return /^(?:-q|-B|--batch-mode|-ntp|--no-transfer-progress)$/.test(arg);
  if (tool && /^(?:go|cargo|pytest|unittest|mypy|ruff|gradle)/.test(tool)) return /^-(?:v+|q+)$/.test(arg);
  return arg === '-s' && /^(?:npm|pnpm|yarn|make)$/.test(program);
}

/** Quotes a word that the shell would split or interpret. Expansions and plain globs stay live, as they were typed. */
function quote(word: string): string {
  if (/^[\w@%+=:,./~*-]+$/.test(word) && !word.includes('**')) return word;
  if (word.startsWith('$(') && word.endsWith(')')) return word;
  if (/\$[{A-Za-z_]/.test(word) && !/["`\\]/.test(word)) return /^[\w${}/.:=-]+$/.test(word) ? word : `"${word}"`;
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The name under which runs of one check are grouped. Running it repeats the check. */
export function nameCheck(run: SimpleCommand, tool: Tool | undefined, launched = run.args.length): string {
  // A container's `-v` is a volume, whatever it means to the tool inside.
  const kept = run.args.slice(0, run.args.length - launched);
  for (let at = kept.length; at < run.args.length; at++) {
    const arg = run.args[at] ?? '';
    // For ESLint `--quiet` drops warnings, which can change the outcome.
    const matters = tool === 'eslint' && arg === '--quiet';
    const forwarded = tool === undefined && arg === '-s' && kept.includes('--');
    if (NOISY_VALUE.test(`${arg}=${run.args[at + 1] ?? ''}`)) at++;
    else if (tool === 'dotnet' && arg === '-v') at++;
    else if (matters || forwarded) kept.push(arg);
    else if (!NOISE.test(arg) && !NOISY_VALUE.test(arg) && !isShortNoise(arg, run.program, tool)) kept.push(arg);
  }
  if (kept.at(-1) === '--') kept.pop();
  return [run.invoked, ...kept].map(quote).join(' ');
}
