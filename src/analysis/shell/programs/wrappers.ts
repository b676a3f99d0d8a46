import { MAX_CHAIN } from '../limits.js';
import type { Arg, Listed } from '../model.js';
import { baseName } from '../paths.js';
import { unknown } from '../scope.js';
import { among, parseOptions } from './options.js';

/** Programs that run their operands, each with those of its options that take a value. */
const WRAPPERS: Readonly<Record<string, string>> = {
  sudo: 'u g h p C D R T U r t user group host prompt chdir',
  doas: 'u C',
  env: 'u C P unset chdir',
  time: 'f o format output',
  timeout: 's k signal kill-after',
  gtimeout: 's k signal kill-after',
  nice: 'n adjustment',
  ionice: 'c n class classdata',
  stdbuf: 'i o e',
  caffeinate: 't w',
  nohup: '',
  command: '',
  builtin: '',
  exec: 'a',
  xargs: 'a d E I J L n P R s S arg-file delimiter max-args max-procs max-chars',
  rtk: '',
};

export function isWrapper(program: string): boolean {
  return Object.hasOwn(WRAPPERS, program);
}

export interface Peeled {
  /** The very array that was passed, if there was no wrapper. */
  argv: Arg[];
  /** The words of each wrapper, with those of what it runs. */
  layers: Arg[][];
  chdir: Arg[];
  /** Stands for the operands that `xargs` adds. */
  fed?: Arg;
  /** What `xargs -I` replaces. */
  placeholder?: string;
}

/** `piped` gives the files that are named on standard input. */
export function peel(typed: Arg[], piped: () => Listed[]): Peeled {
  const peeled: Peeled = { argv: typed, layers: [], chdir: [] };
  for (let round = 0; round < MAX_CHAIN; round++) {
    const program = baseName(peeled.argv[0]?.value ?? '');
    if (!isWrapper(program)) break;
    const attached = program === 'xargs' ? 'i l e' : '';
    const options = parseOptions(peeled.argv.slice(1), { valued: WRAPPERS[program], attached, ordered: true });
    if ((program === 'command' && options.has('v V')) || (program === 'sudo' && options.has('l'))) break;
    let rest = options.operands;
    if (program.endsWith('timeout')) rest = rest.slice(1);
    if (program === 'rtk' && among('proxy err test summary', rest[0]?.value ?? '')) rest = rest.slice(1);
    const start = rest.findIndex((arg) => !/^([A-Za-z_]\w*=|-$)/.test(arg.value));
    if (start < 0) break;
    rest = rest.slice(start);
    const [first] = rest;
    if (program === 'rtk' && first?.value === 'read') rest = rest.with(0, { ...first, value: 'cat' });
    if (program === 'env') peeled.chdir.push(...options.values('C chdir'));
    if (program === 'sudo') peeled.chdir.push(...options.values('D chdir'));
    if (program === 'xargs') {
      const mark = options.values('I J i replace')[0]?.value ?? (options.has('i replace') ? '{}' : undefined);
      const found = options.has('a arg-file') ? [] : piped();
      if (mark) rest = withPlaceholder(rest, mark, found);
      peeled.placeholder = mark;
      peeled.fed = mark ? undefined : { ...unknown(''), found };
    }
    peeled.layers.push(peeled.argv);
    peeled.argv = rest;
  }
  return peeled;
}

/** An argument that holds the mark is unknown. One that is just the mark stands for the files `found`. */
export function withPlaceholder(args: Arg[], mark: string, found?: Listed[]): Arg[] {
  return args.map((arg) =>
    arg.value.includes(mark) ? { ...arg, literal: undefined, found: arg.value === mark ? found : undefined } : arg,
  );
}
