/** Cmdlets whose parameters do not matter: those that touch no file, and those of which nothing is known. */
import type { Effect } from '../../model.js';
import { among, isLong } from '../../programs/options.js';
import { unknown } from '../../scope.js';
import type { Equivalent, Given } from '../model.js';
import { listOf } from '../values.js';

export const RUNS_BLOCKS = 'foreach-object where-object measure-command';

export const OTHER_ALIASES = `%=foreach-object foreach=foreach-object ?=where-object where=where-object echo=write-output \
write=write-output sort=sort-object measure=measure-object group=group-object ft=format-table fl=format-list \
oh=out-host pwd=get-location gl=get-location gcm=get-command gm=get-member sleep=start-sleep set=set-variable \
sv=set-variable nv=new-variable clv=clear-variable rv=remove-variable sal=set-alias nal=new-alias icm=invoke-command \
start=start-process saps=start-process cls=clear-host si=set-item sp=set-itemproperty`;

const NEUTRAL =
  /^(write-\w+|format-\w+|convert(to|from)-\w+|out-(null|string|host|default)|(foreach|where|sort|measure|group|compare)-object|\w+-(variable|alias)|get-(date|member|process|unique|random)|measure-command|split-path|join-string|start-sleep|set-strictmode|clear-host|add-member|cd\.\.)$/;
/** They pass text on as it is. */
const COPIES = 'out-string out-host out-default';

function effectOf(name: string, args: readonly Given[]): Effect {
  // A word without quotes is a name or a number far more often than it is text.
  const texts = args.flatMap(({ value, isBare }) => (value && (!isBare || name === 'add-member') ? value : []));
  if (name === 'get-location') return { kind: 'neutral', reliable: true, yields: { ...unknown('$PWD'), literal: '.' } };
  if (name === 'get-command') return { kind: 'lookup' };
  if (!NEUTRAL.test(name)) return { kind: 'other', prints: texts, hides: texts.filter(isLong) };
  return {
    kind: 'neutral',
    reliable: true,
    prints: texts,
    swallows: name === 'out-null',
    hides: name === 'add-member' ? texts : [],
  };
}

export function otherCmdlet(name: string, args: readonly Given[]): Equivalent {
  if (name !== 'write-output' && name !== 'write-host')
    return { command: among(COPIES, name) ? 'cat' : name, effect: effectOf(name, args) };
  const values = args.flatMap(({ value }) => value ?? []);
  const text = listOf(values);
  const yields = name === 'write-output' && args.every(({ parameter }) => !parameter) ? text : undefined;
  return { command: 'echo', args: values, effect: { kind: 'neutral', reliable: true, prints: [text], yields } };
}
