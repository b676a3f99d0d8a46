import { applyOptions } from '../builtins.js';
import type { Arg, Span } from '../model.js';
import type { Streams } from '../redirects.js';
import { among } from './options.js';

export const SHELLS = 'sh bash zsh dash ksh ash';

/** Shell source that a command runs. */
export interface NestedScript {
  source: string;
  spans: Span[];
  /** False when the outer shell puts unknown values into it. */
  exact: boolean;
  /** Absent for `eval`, which runs in the current shell. */
  process?: { errexit: boolean; pipefail: boolean; parameters: Arg[] };
}

export function nestedScript(program: string, args: Arg[], input: Streams['input']): NestedScript | undefined {
  if (program === 'eval') return args.length > 0 ? fromArgs(args) : undefined;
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

function fromArgs(args: Arg[]): NestedScript {
  return {
    source: args.map((arg) => arg.value).join(' '),
    spans: args.flatMap((arg) => arg.spans),
    exact: args.every((arg) => arg.literal === arg.value),
  };
}
