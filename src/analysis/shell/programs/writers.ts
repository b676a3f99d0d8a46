import { editsOfPatch } from '../../patch.js';
import type { Arg, Call, Effect, Target } from '../model.js';
import { baseName, isDevice } from '../paths.js';
import { literal } from '../scope.js';
import { PATCH_PROGRAMS } from './agents.js';
import { among, type Options, parseOptions, tail } from './options.js';

export function targets(args: Arg[], mode: Target['mode'], recursive = false): Target[] {
  return args.map((arg) => (recursive ? { arg, mode, recursive } : { arg, mode }));
}

/** The effect of writing files. Devices do not count. */
export function writing(writes: Target[]): Effect {
  return { kind: writes.some((target) => !isDevice(target.arg.value)) ? 'write' : 'other', writes };
}

export function writer({ program, args, input }: Call): Effect | undefined {
  switch (program) {
    case 'rm':
    case 'rmdir':
    case 'unlink': {
      const options = parseOptions(args);
      const writes = targets(options.operands, 'remove', options.has('r R recursive'));
      return { ...writing(writes), reliable: options.has('f force') };
    }
    case 'touch':
      return writing(targets(parseOptions(args, { valued: 'd t r A date reference' }).operands, 'modify'));
    case 'truncate': {
      const options = parseOptions(args, { valued: 's r size reference' });
      return writing(targets(options.operands, options.values('s size')[0]?.value === '0' ? 'replace' : 'modify'));
    }
    case 'cp':
    case 'mv':
    case 'ln':
    case 'install': {
      const valued = `t S target-directory suffix${program === 'install' ? ' m o g mode owner group' : ''}`;
      const options = parseOptions(args, { valued });
      if (program === 'install' && options.has('d directory')) return { kind: 'other' };
      const sources = options.operands.slice(0, options.has('t target-directory') ? undefined : -1);
      return { ...transfer(program, options), inputs: among('cp install', program) ? sources : [] };
    }
    case 'tee':
    case 'sponge': {
      const options = parseOptions(args);
      const saves = targets(options.operands, options.has('a append') ? 'modify' : 'replace');
      return { kind: 'neutral', reliable: true, saves };
    }
    case 'dd': {
      const files = (key: string): Arg[] => args.filter((arg) => arg.value.startsWith(key)).map((arg) => tail(arg, 3));
      const mode = args.some((arg) => /^conv=.*notrunc/.test(arg.value)) ? 'modify' : 'replace';
      return { ...writing(targets(files('of='), mode)), inputs: files('if=') };
    }
    case 'curl':
    case 'wget':
      return download(program, args);
    case 'patch': {
      const options = parseOptions(args, { valued: 'p i o d r B F D V z input output directory strip' });
      if (options.has('dry-run C check help version')) return { kind: 'other', consumes: true };
      const files = [...options.values('o output'), ...options.operands].slice(0, 1);
      return { kind: 'write', writes: targets(files, 'modify'), chdir: options.values('d directory') };
    }
    default:
      if (!among(PATCH_PROGRAMS, program)) return undefined;
      return { kind: 'write', writes: patched(input ?? args[0]?.value ?? ''), hides: args };
  }
}

/** `cp`, `mv` and their kin. Where the destination has to be a folder, the files inside it are named. */
export function transfer(program: string, options: Options): Effect {
  const sources = [...options.operands];
  const [folder] = options.values('t target-directory');
  const destination = folder ?? (program === 'ln' && sources.length === 1 ? literal('.') : sources.pop());
  if (!destination || sources.length === 0) return { kind: destination?.value === '' ? 'write' : 'other' };
  const recursive = program === 'mv' || (program === 'cp' && options.has('r R a recursive archive'));
  const removed = program === 'mv' ? targets(sources, 'remove', true) : [];
  const [whole] = targets([destination], 'replace', recursive) as [Target];
  if (options.has('T no-target-directory')) return writing([...removed, whole]);
  const isFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(destination.value);
  // Only on Windows does a backslash end a folder's name.
  if (!isFolder || sources.some((source) => source.glob || source.value.includes('\\')))
    return writing([...removed, { ...whole, sources }]);
  const inside = sources.map((source): Target => {
    const known = destination.literal !== undefined && source.literal !== undefined;
    const path = known ? `${destination.literal}/${baseName(source.literal ?? '')}` : undefined;
    return { ...whole, arg: { ...destination, literal: path, found: undefined } };
  });
  return writing([...removed, ...inside]);
}

function download(program: string, args: Arg[]): Effect {
  const curl = program === 'curl';
  const valued = curl
    ? 'o A b c C d D e E F H K m r T u U w x X y Y z output output-dir header data data-raw data-binary write-out'
    : 'O o a e i P t T U w output-document';
  const options = parseOptions(args, { valued });
  const outputs = options.values(curl ? 'o output' : 'O output-document').filter((arg) => arg.value !== '-');
  return { kind: 'other', saves: targets(outputs, 'replace'), chdir: options.values('output-dir') };
}

/** The files named in a patch of the `*** Begin Patch` format. */
function patched(patch: string): Target[] {
  return editsOfPatch(patch).map(({ path, mode, content, replacements }) => ({
    arg: literal(path),
    mode,
    text: mode === 'remove' ? undefined : { content, replacements },
  }));
}
