import type { Arg, Call, Effect } from '../model.js';
import { literal, unknown } from '../scope.js';
import { among, isLong, parseOptions } from './options.js';
import { withPlaceholder } from './wrappers.js';

/** Programs that print the files they are given, each with those of its options that take a value. */
const PRINTERS: Readonly<Record<string, string>> = {
  cat: '',
  tac: 's',
  zcat: '',
  rev: '',
  less: '',
  more: '',
  bat: 'r l H line-range language style',
  head: 'n c lines bytes',
  tail: 'n c s lines bytes pid',
  nl: 'b d f h i l n s v w',
  cut: 'b c d f bytes characters delimiter fields',
  paste: 'd',
  column: 's c o',
  fold: 'w',
  comm: '',
  join: '1 2 a e j o t v',
  diff: 'U C I x X L W exclude label',
  od: 'A j N t',
  hexdump: 'e n s',
  strings: 'n t e',
  sort: 'k t o S T key field-separator output',
  uniq: 'f s w',
  xxd: 'c g l s o',
  base64: 'w b o',
};

/** Programs that report on files without printing them. */
const INSPECTORS: Readonly<Record<string, string>> = {
  ls: 'I ignore hide',
  eza: 'I L level',
  tree: 'L I P o H filelimit',
  du: 'd t B exclude max-depth',
  wc: '',
  file: 'm',
  stat: 'c f format printf',
  cmp: 'i n',
  readlink: '',
  realpath: '',
  md5: '',
  md5sum: '',
  cksum: '',
  shasum: 'a',
  sha1sum: '',
  sha256sum: '',
};

const GREP_VALUED = 'e f m A B C d D regexp file max-count context include exclude exclude-dir';
const RG_VALUED = `e f m A B C d g t T j M r E regexp file max-count context after-context before-context glob iglob \
type type-not type-add max-depth max-columns replace sort sortr color colors`;

/** The effect of reading files. With none it is neutral, and whatever feeds it decides the kind. */
export function reading(files: Arg[]): Effect {
  return files.length > 0 ? { kind: 'lookup', reads: files } : { kind: 'neutral', reliable: true, reads: [] };
}

export function reader({ program, args }: Call): Effect | undefined {
  if (Object.hasOwn(PRINTERS, program)) return printer(program, args);
  if (Object.hasOwn(INSPECTORS, program)) return inspector(program, args);
  if (among('grep egrep fgrep zgrep ggrep rg ag ack', program)) return grep(program, args);
  if (program === 'jq' || program === 'yq') return query(program, args);
  if (program === 'fd' || program === 'fdfind') return fd(args);
  return undefined;
}

function printer(program: string, args: Arg[]): Effect {
  const options = parseOptions(args, { valued: PRINTERS[program] });
  const files = options.operands.filter((arg) => !/^\+\d/.test(arg.value));
  const outputs = among('sort base64', program) ? options.values('o output') : [];
  // xxd has options such as `-len 8`, whose value would pass for an output file.
  if (program === 'uniq' || (program === 'xxd' && options.has('r'))) outputs.push(...files.splice(1, 1));
  const saves = outputs.filter((arg) => arg.value !== '' && arg.value !== '-');
  const typed = files.filter((arg) => /^<\((echo|printf) /.test(arg.value));
  return {
    ...reading(files),
    prints: typed.length > 0 ? typed : undefined,
    saves: saves.map((arg) => ({ arg, mode: 'replace' })),
  };
}

function inspector(program: string, args: Arg[]): Effect {
  const options = parseOptions(args, { valued: INSPECTORS[program] });
  if (options.operands.length === 0 && !among('ls eza tree du', program)) return { kind: 'neutral', reliable: true };
  const saves = program === 'tree' ? options.values('o') : [];
  return { kind: 'lookup', searches: orHere(options.operands), saves: saves.map((arg) => ({ arg, mode: 'replace' })) };
}

function orHere(paths: Arg[]): Arg[] {
  return paths.length > 0 ? paths : [literal('.')];
}

function grep(program: string, args: Arg[]): Effect {
  const options = parseOptions(args, { valued: program === 'rg' ? RG_VALUED : GREP_VALUED });
  const paths = options.operands.slice(options.has('e f regexp file files') ? 0 : 1);
  if (paths.length > 0) return { kind: 'lookup', searches: paths };
  if (program.endsWith('grep') && !options.has('r R recursive')) return { kind: 'neutral' };
  return { kind: 'lookup', searches: orHere([]), unlessPiped: !program.endsWith('grep') };
}

function query(program: string, args: Arg[]): Effect {
  const named = (index: number): boolean => among('--arg --argjson --slurpfile --rawfile', args[index]?.value ?? '');
  const rest = args.filter((_, index) => !named(index - 1) && !named(index - 2));
  const options = parseOptions(rest, { valued: program === 'jq' ? 'f indent from-file' : 'o p I' });
  const operands = options.operands.slice(among('e eval eval-all', options.operands[0]?.value ?? '') ? 1 : 0);
  const files = options.has('args jsonargs') ? [] : operands.slice(options.has('f from-file') ? 0 : 1);
  const filter = options.has('f from-file') ? [] : operands.slice(0, 1);
  if (program === 'yq' && options.has('i inplace in-place')) {
    return {
      kind: 'write',
      writes: files.slice(0, 1).map((arg) => ({ arg, mode: 'modify' })),
      hides: filter.filter(isLong),
    };
  }
  return { ...reading(files), reliable: false, prints: options.has('n null-input') ? filter : undefined };
}

function fd(args: Arg[]): Effect {
  const exec = args.findIndex((arg) => among('-x -X --exec --exec-batch', arg.value));
  const valued = 'e t d E S c j extension type max-depth exclude size color';
  const { operands } = parseOptions(exec < 0 ? args : args.slice(0, exec), { valued });
  const effect: Effect = { kind: 'lookup', searches: orHere(operands.slice(1)) };
  if (exec < 0) return effect;
  const argv = args.slice(exec + 1).filter((arg) => arg.value !== ';');
  const placed = argv.some((arg) => arg.value.includes('{'));
  return { ...effect, spawns: [placed ? withPlaceholder(argv, '{') : [...argv, unknown('{}')]] };
}
