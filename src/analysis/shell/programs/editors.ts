import type { Arg, Call, Effect } from '../model.js';
import type { Syntax } from '../regex.js';
import { knownText } from '../typed-text.js';
import { among, isLong, parseOptions } from './options.js';
import { reading } from './readers.js';
import { substitutionsOf } from './sed-script.js';
import { targets, writing } from './writers.js';

/** Stream editors, which read their files unless told to change them in place. */
export function editor({ program, args }: Call): Effect | undefined {
  if (program === 'sed' || program === 'gsed') return sed(args);
  if (among('awk gawk mawk nawk', program)) return awk(args);
  return undefined;
}

/** The effect of running scripts on files in place. With `whole`, a file counts as one line. */
export function rewriting(files: Arg[], scripts: Arg[], syntax: Syntax, whole: boolean): Effect {
  const substitutions = substitutionsOf(scripts.map(knownText).join('\n'), syntax, whole);
  const text = substitutions?.length ? { substitutions } : undefined;
  return writing(targets(files, 'modify').map((target) => ({ ...target, text })));
}

function sed(args: Arg[]): Effect {
  // BSD sed takes the backup suffix as a word of its own, where GNU sed would find the script.
  const isSuffix = (arg: Arg, index: number): boolean =>
    /^-[nErsu]*[iI]$/.test(args[index - 1]?.value ?? '') && /^(\.[\w.~-]*|~)?$/.test(arg.value);
  const options = parseOptions(
    args.filter((arg, index) => !isSuffix(arg, index)),
    { valued: 'e f l expression file', attached: 'i I' },
  );
  const files = [...options.operands];
  const scripts = options.has('e f expression file') ? options.values('e expression') : files.splice(0, 1);
  const long = scripts.filter(isLong);
  if (options.has('i I in-place')) {
    const syntax = options.has('E r regexp-extended') ? 'extended' : 'basic';
    const shown = options.has('n quiet silent f file') ? [] : scripts;
    return { ...rewriting(files, shown, syntax, options.has('z null-data')), hides: long };
  }
  const effect = { ...reading(files), prints: long.length > 0 ? long : undefined };
  const saves = scripts.some(({ value }) => /(^|[;{]|[\d$/])\s?w [\w./-]+$/.test(value.slice(-200)));
  return saves ? { ...effect, kind: 'other' } : effect;
}

function awk(args: Arg[]): Effect {
  const options = parseOptions(args, { valued: 'F v f i e file include source assign', ordered: true });
  const operands = [...options.operands];
  const scripts = options.has('f e file source') ? options.values('e source') : operands.splice(0, 1);
  const files = operands.filter((arg) => !/^\w+=/.test(arg.value));
  const hides = scripts.filter(isLong);
  if (options.values('i include').some((arg) => arg.value === 'inplace')) {
    return { ...writing(targets(files, 'modify')), hides };
  }
  const code = scripts.map(({ value }) => value.replace(/\\./gs, '').replace(/"(\/dev\/)?[^"]*"/g, '"$1"')).join(';');
  if (/\bprintf?\b[^;{}()\n>]{0,200}>>? ?""/.test(code)) return { kind: 'write', hides };
  if (/\bsystem ?\(|\| ?("|getline)/.test(code)) return { kind: 'other', hides };
  return { ...reading(files), hides };
}
