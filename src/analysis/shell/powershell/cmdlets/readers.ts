/** Cmdlets that show, list and search files, and those that pass on a part of what they get. */
import type { Arg, Effect } from '../../model.js';
import { listed } from '../../programs/listed.js';
import { literal, unknown } from '../../scope.js';
import { contentOf } from '../edits.js';
import type { Cmdlet, CmdletCall, Equivalent } from '../model.js';
import { itemsOf } from '../paths.js';
import { children, FILTERS, filtered, PATHS, pathsOf } from './files.js';

/** With filters, a wildcard names fewer files than it seems to. */
function shown(call: CmdletCall): Arg[] {
  const paths = pathsOf(call);
  return call.has('Filter Include Exclude') ? paths.map((path) => ({ ...path, literal: undefined })) : paths;
}

const looking = (paths: readonly Arg[], effect: Omit<Effect, 'kind'>): Effect =>
  paths.length > 0 ? { kind: 'lookup', ...effect } : { kind: 'neutral' };

function read(call: CmdletCall): Equivalent {
  const reads = shown(call);
  const count = call.get('TotalCount') ?? call.get('Tail');
  const command = !count ? 'cat' : call.has('Tail') ? 'tail -n' : 'head -n';
  const yields = count ? undefined : contentOf(reads, call.dir, call.has('Raw'));
  return { command, args: [...itemsOf(count), ...reads], effect: looking(reads, { reads, yields }) };
}

function list(call: CmdletCall): Equivalent {
  const paths = call.has('Path LiteralPath') || call.piped ? pathsOf(call) : [literal('.')];
  return { command: 'ls', args: paths, effect: looking(paths, { searches: paths, yields: children(paths, call) }) };
}

function inspect(call: CmdletCall): Equivalent {
  const searches = pathsOf(call);
  return { command: 'stat', args: searches, effect: looking(searches, { searches }) };
}

function item(call: CmdletCall): Equivalent {
  const equivalent = inspect(call);
  const found = filtered(call).flatMap((path) => path.found ?? listed([path], call.dir));
  return { ...equivalent, effect: { ...equivalent.effect, yields: { ...unknown('$(…)'), found } } };
}

function search(call: CmdletCall): Equivalent {
  const searches = shown({ ...call, piped: undefined });
  const patterns = itemsOf(call.get('Pattern')).map(({ value }) => value);
  const command = call.has('NotMatch') ? 'grep -v' : 'grep';
  return { command, args: [literal(patterns.join('|')), ...searches], effect: looking(searches, { searches }) };
}

function pick({ get, has }: CmdletCall): Equivalent {
  const effect: Effect = {
    kind: 'neutral',
    reliable: true,
    prints: itemsOf(get('Property')).filter(({ literal: name }) => name === undefined),
  };
  const count = get('First') ?? get('Last');
  const onlyCuts = count && !(has('First') && has('Last')) && !has('Skip SkipLast Index Unique');
  return onlyCuts
    ? { command: has('First') ? 'head -n' : 'tail -n', args: [count], effect }
    : { command: 'select-object', effect };
}

function join({ get }: CmdletCall): Equivalent {
  const parts = ['Path', 'ChildPath', 'AdditionalChildPath'].flatMap((name) => get(name) ?? []);
  const joined = (pieces: readonly (string | undefined)[]): string => pieces.join('/').replace(/(?<=.)[\\/]{2,}/g, '/');
  const isKnown =
    parts.length > 1 &&
    parts.every((part, at) => part.literal !== undefined && (at === 0 || part.literal === part.value));
  const whole = unknown(joined(parts.map(({ value }) => value)), ...parts);
  const yields = isKnown ? { ...whole, literal: joined(parts.map((part) => part.literal)) } : whole;
  return { command: 'join-path', effect: { kind: 'neutral', reliable: true, yields } };
}

export const READERS: Readonly<Record<string, Cmdlet>> = {
  'get-content': {
    aliases: 'gc cat type',
    parameters: `${PATHS} ReadCount TotalCount|First|Head Tail|Last ${FILTERS} Delimiter~ Wait!~ Raw!~ Encoding~ AsByteStream!~`,
    read,
  },
  'import-csv': { aliases: 'ipcsv', parameters: `${PATHS} Delimiter@ UseCulture! Header Encoding`, read },
  'format-hex': {
    aliases: 'fhx',
    parameters: `${PATHS} Count Offset`,
    read: (call) => read({ ...call, piped: undefined }),
  },
  'get-childitem': {
    aliases: 'gci ls dir',
    parameters: `${PATHS} Filter@ Include Exclude Recurse|s! Depth Force! Name! Attributes~ FollowSymlink!~ Directory|ad!~ \
File|af!~ Hidden|ah|h!~ ReadOnly|ar!~ System|as!~`,
    read: list,
  },
  'get-item': { aliases: 'gi', parameters: `${PATHS} ${FILTERS}`, read: item },
  'test-path': {
    aliases: '',
    parameters: `${PATHS} ${FILTERS} PathType|Type IsValid! OlderThan~ NewerThan~`,
    read: inspect,
  },
  'resolve-path': { aliases: 'rvpa', parameters: `${PATHS} Relative! RelativeBasePath Force!`, read: inspect },
  'get-filehash': { aliases: '', parameters: `${PATHS} Algorithm@`, read: inspect },
  'select-string': {
    aliases: 'sls',
    parameters: `Pattern@ ${PATHS} Culture InputObject Raw! SimpleMatch! CaseSensitive! Quiet! List! NoEmphasis! Include \
Exclude NotMatch! AllMatches! Encoding Context`,
    read: search,
  },
  'select-object': {
    aliases: 'select',
    parameters:
      'Property@ InputObject ExcludeProperty ExpandProperty Unique! Last First Skip SkipLast Wait! Index SkipIndex',
    read: pick,
  },
  'join-path': { aliases: '', parameters: 'Path|PSPath@ ChildPath@ AdditionalChildPath@ Resolve!', read: join },
  'invoke-expression': {
    aliases: 'iex',
    parameters: 'Command@',
    read: ({ get, piped }) => {
      const script = get('Command') ?? piped;
      const isKnown = script?.literal !== undefined;
      return {
        command: 'eval',
        effect: isKnown
          ? { kind: 'neutral', reliable: true }
          : { kind: 'other', hides: itemsOf(script), consumes: true },
      };
    },
  },
};
