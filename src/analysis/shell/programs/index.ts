import type { Call, Effect } from '../model.js';
import { editor } from './editors.js';
import { find } from './find.js';
import { formatted } from './formatters.js';
import { git } from './git.js';
import { among } from './options.js';
import { reader } from './readers.js';
import { script, unfamiliar } from './scripts.js';
import { writer } from './writers.js';

const RELIABLE = `cd pushd popd pwd export local declare typeset readonly unset set shopt shift true : sleep date \
basename dirname seq tr whoami hostname uname id ps break continue exec time`;
const FALLIBLE = 'false read mapfile readarray exit return expr env printenv';

function trivial({ program, args }: Call): Effect | undefined {
  if (program === 'echo' || program === 'printf') {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg.value));
    return { kind: 'neutral', reliable: true, prints: start < 0 ? [] : args.slice(start) };
  }
  if (among(RELIABLE, program)) return { kind: 'neutral', reliable: true };
  if (among(FALLIBLE, program)) return { kind: 'neutral' };
  // `test` prints nothing, but `test -f x && echo yes` is a lookup.
  if (among('test [', program))
    return { kind: args.some((arg) => /^-[defLrswx]$/.test(arg.value)) ? 'lookup' : 'neutral' };
  if (program === 'go' && args[0]?.value === 'env' && !args.some((arg) => /^-[wu]$/.test(arg.value))) {
    return { kind: 'neutral', reliable: true };
  }
  if (among('which type whereis command', program)) return { kind: 'lookup' };
  if (among('source .', program)) return { kind: 'other', reliable: true, inputs: args.slice(0, 1) };
  if (among('mkdir mktemp trap', program)) return { kind: 'other', reliable: true };
  return undefined;
}

/** What a program does. A new family of programs is one more function in this chain. */
export function effectOf(call: Call): Effect {
  const known = trivial(call) ?? reader(call) ?? find(call) ?? editor(call) ?? git(call) ?? writer(call);
  return known ?? { writes: formatted(call), ...(script(call) ?? unfamiliar(call)) };
}
