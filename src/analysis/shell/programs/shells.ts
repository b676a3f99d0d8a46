import { applyOptions } from '../builtins.js';
import type { Arg, Span } from '../model.js';
import { filesIn } from '../powershell/paths.js';
import type { Streams } from '../redirects.js';
import type { Syntax } from '../types.js';
import { among } from './options.js';

export const SHELLS = 'sh bash zsh dash ksh ash';
export const POWERSHELL = /^(pwsh|powershell)$/i;

/** PowerShell's options that take a value. Any start of a name will do. */
const POWERSHELL_VALUED =
  'executionpolicy ep windowstyle workingdirectory wd inputformat if outputformat of configurationname configurationfile custompipename settingsfile psconsolefile';

/** Shell source that a command runs. */
export interface NestedScript {
  source: string;
  spans: Span[];
  /** False when the outer shell puts unknown values into it. */
  exact: boolean;
  syntax?: Syntax;
  /** It was typed in Base64, which no mask can look into. */
  isEncoded?: boolean;
  /** Absent for `eval`, which runs in the current shell. */
  process?: { errexit: boolean; pipefail: boolean; parameters: Arg[]; chdir?: Arg };
}

export function nestedScript(program: string, args: Arg[], input: Streams['input']): NestedScript | undefined {
  if (program === 'eval') return args.length > 0 ? fromArgs(args) : undefined;
  if (POWERSHELL.test(program)) return powerShellScript(program, args, input);
  if (!among(SHELLS, program)) return undefined;
  const options = { errexit: false, pipefail: false };
  const start = applyOptions(args, options);
  const has = (letter: string): boolean =>
    args.slice(0, start).some(({ value }) => /^-[a-zA-Z]+$/.test(value) && value.includes(letter));
  const script = args[start];
  if (has('n')) return undefined;
  if (has('c')) return script && { ...fromArgs([script]), process: { ...options, parameters: args.slice(start + 2) } };
  if (!input || (script && !has('s'))) return undefined;
  const process = { ...options, parameters: args.slice(start) };
  return { source: input.text, spans: [input.span], exact: input.exact, process };
}

function powerShellScript(program: string, args: Arg[], input: Streams['input']): NestedScript | undefined {
  const process: NestedScript['process'] = { errexit: false, pipefail: false, parameters: [] };
  const own = { syntax: 'powershell', process } as const;
  const fromInput = input && { source: input.text, spans: [input.span], exact: input.exact, ...own };
  for (let at = 0; at < args.length; at++) {
    const option = /^(?:--?|\/)([a-z]+)$/i.exec(args[at]?.value ?? '')?.[1]?.toLowerCase();
    const is = (names: string): boolean => names.split(' ').some((name) => name.startsWith(option ?? ' '));
    const rest = args.slice(option ? at + 1 : at);
    const [next] = rest;
    if (next?.value === '-' && (!option || is('command file'))) return fromInput;
    // Without an option, Windows PowerShell takes a command and `pwsh` a file.
    if (option ? is('command') : /^powershell/i.test(program)) return next && { ...fromArgs(rest), ...own };
    if (option === 'cwa' || is('commandwithargs')) return next && { ...fromArgs([next]), ...own };
    if (!option || is('file')) return undefined;
    if (option === 'ec' || is('encodedcommand')) {
      const source = Buffer.from(next?.literal ?? '', 'base64').toString('utf16le');
      return next?.literal ? { source, spans: next.spans, exact: true, isEncoded: true, ...own } : undefined;
    }
    if (option === 'wd' || (option.length > 1 && is('workingdirectory'))) [process.chdir] = filesIn(next, false);
    if (option !== 'i' && option !== 's' && is(POWERSHELL_VALUED)) at++;
  }
  return fromInput;
}

export function fromArgs(args: Arg[]): NestedScript {
  return {
    source: args.map((arg) => arg.value).join(' '),
    spans: args.flatMap((arg) => arg.spans),
    exact: args.every((arg) => arg.literal === arg.value),
  };
}
