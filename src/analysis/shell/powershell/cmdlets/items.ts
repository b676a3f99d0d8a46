/** Cmdlets that make, empty, copy, move and remove files. */
import type { Arg, Effect, Target } from '../../model.js';
import { baseName } from '../../paths.js';
import { targets } from '../../programs/writers.js';
import { literal } from '../../scope.js';
import type { Cmdlet, CmdletCall, Equivalent } from '../model.js';
import { filesIn, itemsOf } from '../paths.js';
import { ASKS, FILTERS, filtered, PATHS, pathsOf } from './files.js';

const TRANSFER = `${PATHS} Destination@ PassThru! ${FILTERS} ${ASKS}`;

/** With no files, as for `Env:NAME`, it changes nothing that counts. */
const changing = (files: readonly Arg[], writes: Target[]): Effect =>
  files.length > 0 ? { kind: 'write', writes } : { kind: 'neutral' };

const at = (path: Arg, place: (known: string) => string | undefined): Arg => {
  const known = path.literal === undefined || path.glob ? undefined : place(path.literal);
  return { ...path, value: known ?? path.value, literal: known, found: undefined };
};

function remove(call: CmdletCall): Equivalent {
  const recurses = call.has('Recurse');
  const files = filtered(call, recurses);
  const flags = `${recurses ? ' -r' : ''}${call.has('Force') ? ' -f' : ''}`;
  return { command: `rm${flags}`, args: pathsOf(call), effect: changing(files, targets(files, 'remove', recurses)) };
}

function create({ get, has, piped }: CmdletCall): Equivalent {
  const [name] = filesIn(get('Name'), false);
  const paths = filesIn(get('Path') ?? (name && literal('.')), true);
  const places = paths.map((path) =>
    at({ ...path, glob: path.glob && (!!name || /[*?]/.test(path.value)) }, (known) =>
      name ? name.literal && `${known}/${name.literal}` : known,
    ),
  );
  const files = places.map((place) => ({ ...place, glob: false }));
  const type = has('ItemType') ? get('ItemType')?.literal?.toLowerCase() : 'file';
  const text = get('Value');
  if (type && ('directory'.startsWith(type) || type === 'container'))
    return { command: 'mkdir', args: files, effect: { kind: 'other' } };
  // Without `-Force` it leaves a file that exists as it is.
  const mode = has('Force') ? 'replace' : 'modify';
  if (!type || !'file'.startsWith(type))
    return {
      command: 'ln',
      args: files,
      effect: { ...changing(files, type ? targets(files, mode) : []), hides: type ? [] : itemsOf(text) },
    };
  if (!text && !piped)
    return { command: has('Force') ? 'truncate' : 'touch', args: files, effect: changing(files, targets(files, mode)) };
  const effect: Effect = {
    kind: 'neutral',
    saves: targets(files, mode),
    consumes: true,
    prints: text && [text],
    hides: text && [text],
  };
  return { command: text ? 'echo' : 'tee', effect };
}

/** Only the disk can say whether the destination is a folder, unless it ends in a slash. */
function landing(sources: readonly Arg[], destination: Arg, recursive: boolean): Target[] {
  const known = sources.filter(
    ({ literal: path, glob, value }) => path !== undefined && !(glob && value.includes('[')),
  );
  if (known.length === 0 || destination.glob) return [];
  const how = recursive ? ({ mode: 'replace', recursive } as const) : ({ mode: 'replace', filesOnly: true } as const);
  const isPlain = known.every(({ glob, value }) => !glob && (recursive || /\.\w+$/.test(value)));
  if (!destination.value.endsWith('/') || !isPlain) return [{ ...how, arg: destination, sources: known }];
  return known.map((source) => ({
    ...how,
    arg: at(destination, (folder) => folder + baseName(source.value)),
    sources: [source],
  }));
}

function transfer(program: 'cp' | 'mv'): Cmdlet['read'] {
  return (call) => {
    const sources = filtered(call);
    const [destination, other] = filesIn(call.get('Destination') ?? literal('.'), false);
    const recurses = program === 'mv' || call.has('Recurse');
    const isHere = destination && !other && !call.has('ToSession FromSession Container');
    const landed = isHere ? landing(sources, { ...destination, glob: /[*?]/.test(destination.value) }, recurses) : [];
    const removed = program === 'mv' ? targets(sources, 'remove', true) : [];
    const effect = { ...changing(sources, [...removed, ...landed]), inputs: program === 'cp' ? sources : [] };
    const command = program === 'cp' && recurses ? 'cp -r' : program;
    return { command, args: [...pathsOf(call), ...(destination ? [destination] : [])], effect };
  };
}

function rename(call: CmdletCall): Equivalent {
  const sources = filtered(call);
  const [source, other] = sources;
  const name = call.get('NewName')?.literal?.replace(/^\.[\\/]/, '');
  // A new name with a folder in it is refused, unless that is the folder that the file is in.
  const target =
    source && !other && name && !/[\\/]/.test(name)
      ? at(source, (path) => path.replace(/[^/]+\/?$/, () => name))
      : undefined;
  const landed = source && target ? landing([source], target, true) : [];
  const removed = targets(name && /[\\/]/.test(name) ? [] : sources, 'remove', true);
  return {
    command: 'mv',
    args: [...sources, ...(target ? [target] : [])],
    effect: changing(sources, [...removed, ...landed]),
  };
}

function clear(call: CmdletCall): Equivalent {
  const files = filtered(call);
  return { command: 'truncate', args: files, effect: changing(files, targets(files, 'replace')) };
}

export const ITEMS: Readonly<Record<string, Cmdlet>> = {
  'remove-item': {
    aliases: 'ri rm rmdir rd del erase',
    parameters: `${PATHS} Recurse! ${FILTERS} ${ASKS}`,
    writes: true,
    read: remove,
  },
  'new-item': {
    aliases: 'ni',
    parameters: `Path@ Name ItemType|Type Value|Target Force! Credential ${ASKS}`,
    writes: true,
    read: create,
  },
  mkdir: {
    aliases: 'md',
    parameters: `Path@ Name Force! ${ASKS}`,
    read: (call) => ({ command: 'mkdir', args: pathsOf(call), effect: { kind: 'other' } }),
  },
  'copy-item': {
    aliases: 'cpi cp copy',
    parameters: `${TRANSFER} Recurse! Container! FromSession~ ToSession~`,
    writes: true,
    read: transfer('cp'),
  },
  'move-item': { aliases: 'mi mv move', parameters: TRANSFER, writes: true, read: transfer('mv') },
  'rename-item': {
    aliases: 'rni ren',
    parameters: `${PATHS} NewName@ Force! PassThru! Credential ${ASKS}`,
    writes: true,
    read: rename,
  },
  'clear-content': { aliases: 'clc', parameters: `${PATHS} ${FILTERS} ${ASKS}`, writes: true, read: clear },
};
