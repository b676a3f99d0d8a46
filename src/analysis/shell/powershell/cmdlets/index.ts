/** Finds a cmdlet by its name or alias. A new one is one more entry in a table of this folder. */
import type { Arg } from '../../model.js';
import { among } from '../../programs/options.js';
import type { Cmdlet } from '../model.js';
import { ITEMS } from './items.js';
import { LOCATION } from './location.js';
import { OTHER_ALIASES } from './others.js';
import { READERS } from './readers.js';
import { WRITERS } from './writers.js';

/** Aliases on Windows, and programs elsewhere. */
const PROGRAMS_TOO = 'rm rmdir cp mv ls cat tee mkdir curl wget';

/** `typed` is in lower case. A name that is no alias comes back as it is. */
export function cmdletNamed(typed: string): { name: string; cmdlet?: Cmdlet } {
  const all = [WRITERS, ITEMS, READERS, LOCATION].flatMap((table) => Object.entries(table));
  const [name, cmdlet] = all.find(([own, { aliases }]) => own === typed || among(aliases, typed)) ?? [];
  const alias = OTHER_ALIASES.split(' ').find((entry) => entry.startsWith(`${typed}=`));
  return { name: name ?? alias?.slice(typed.length + 1) ?? typed, cmdlet };
}

/** The line does not say which system it is for, so such a name is the cmdlet if the cmdlet takes its arguments. */
export function isProgramCall(typed: string, bound: ReadonlyMap<string, Arg> | undefined): boolean {
  // `sc` is `Set-Content` only in Windows PowerShell, and elsewhere controls services: `sc query x`.
  if (typed === 'sc') return !bound || /^(\w+|\\\\.*)$/.test(bound.get('Path')?.value ?? '');
  if (typed === 'curl' || typed === 'wget') return !bound || !(bound.has('OutFile') || bound.has('UseBasicParsing'));
  return among(PROGRAMS_TOO, typed) && !bound;
}
