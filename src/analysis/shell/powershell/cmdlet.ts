/** Runs what PowerShell does itself: cmdlets, functions and script blocks. */
import { record, runScript } from '../command.js';
import { MAX_LOOP_WORDS } from '../limits.js';
import type { Arg } from '../model.js';
import { isCmdletName } from '../paths.js';
import { listedByAll } from '../programs/listers.js';
import { among } from '../programs/options.js';
import { fromArgs } from '../programs/shells.js';
import { assign, fork, literal, merge } from '../scope.js';
import { maybe, type Status, status } from '../status.js';
import { cmdletNamed, isProgramCall } from './cmdlets/index.js';
import { applyLocation, SHORTCUTS } from './cmdlets/location.js';
import { otherCmdlet, RUNS_BLOCKS } from './cmdlets/others.js';
import type { CmdletCall, Equivalent, Given, ScriptContext } from './model.js';
import { bind } from './parameters.js';
import { itemsOf } from './paths.js';
import { hide, secretsAmong, TAKE_SECRETS } from './secrets.js';
import type { Statement } from './syntax.js';
import { afterCall, blur, opaque, outputOf, walkDormant } from './values.js';

/** The location is shared with a block. Its variables are its own, unless it is `dotted`. */
export function runBlock(body: readonly Statement[], context: ScriptContext, dotted: boolean): Status {
  const inner = dotted ? context : fork(context);
  const result = context.run(body, inner);
  const { variables, ...shared } = inner.scope;
  Object.assign(context.scope, shared);
  // `$script:name` reaches out of the block.
  for (const [name, held] of variables) if (held !== context.scope.variables.get(name)) blur(name, [held], context);
  return result;
}

function pipedInto({ source, scope }: ScriptContext): Arg | undefined {
  if (!source) return undefined;
  const [only, other] = source.writers;
  const output = outputOf(source.writers);
  const found = only && !other && !only.call.cmdlet ? listedByAll([only], scope.dir) : [];
  return found.length > 0 ? { ...output, found } : output;
}

/** Walks the blocks of `ForEach-Object` and its kin: once for each item if those are known. */
function runForEach(args: readonly Given[], piped: Arg | undefined, context: ScriptContext): Status {
  const items = itemsOf(piped);
  const isKnown =
    items.length > 0 && items.length <= MAX_LOOP_WORDS && items.every((item) => item.literal !== undefined);
  const inner = fork(context, { source: undefined });
  const results = (isKnown ? items : [opaque('$_', items)]).flatMap((item) => {
    for (const name of ['_', 'psitem']) assign(inner.scope, name, item);
    return args.flatMap(({ block }) => (block ? context.run(block, inner) : []));
  });
  merge(context.scope, inner.scope);
  return maybe(results);
}

/** Notes the variables and aliases that a cmdlet sets by name. */
function noteNames(name: string, args: readonly Given[], values: readonly Arg[], context: ScriptContext): void {
  const isSetter = /^(set|new|clear|remove)-variable$/.test(name);
  for (const [at, { parameter, value }] of args.entries()) {
    const names = isSetter || /^(ov|outv.*|variable)$/i.test(parameter ?? args[at - 1]?.parameter ?? '');
    const word = value?.literal?.toLowerCase();
    if (word && names) blur(word.replace(/^\+/, ''), values, context);
    if (word && /^(set|new)-alias$/.test(name)) context.runspace.defined.add(word);
  }
}

/** `-WhatIf` leaves only a message. Arguments that do not bind leave the files unknown, and may be text for one. */
function equivalentOf(
  name: string,
  args: readonly Given[],
  call: CmdletCall | undefined,
  context: ScriptContext,
): Equivalent {
  const { cmdlet } = cmdletNamed(name);
  const values = args.flatMap(({ value }) => value ?? []);
  if (context.runspace.defined.has(name))
    return { command: name, effect: { kind: 'other', hides: values, consumes: true } };
  if (!cmdlet) return otherCmdlet(name, args);
  if (!call)
    return {
      command: name,
      effect: cmdlet.writes ? { kind: 'write', hides: values } : { kind: 'other', prints: values },
    };
  const equivalent = cmdlet.read(call);
  const preference = context.scope.variables.get('whatifpreference')?.literal;
  if (!cmdlet.writes || !(call.has('WhatIf') || preference === 'True')) return equivalent;
  return { command: name, effect: { kind: 'neutral', hides: equivalent.effect.hides, consumes: true } };
}

/** The arguments as a rule sees them: each under its parameter's full name, or as typed if they do not bind. */
function spelledOut(args: readonly Given[], bound: ReadonlyMap<string, Arg> | undefined): string[] {
  const pairs = bound ? [...bound] : args.map(({ parameter, value }) => [parameter, value] as const);
  return pairs.flatMap(([parameter, arg]) => {
    const isSwitch = arg?.literal === 'True' && arg.spans.length === 0;
    return [...(parameter ? [`-${parameter}`] : []), ...(isSwitch ? [] : itemsOf(arg).map(({ value }) => value))];
  });
}

/** Undefined if the name is that of a program. */
export function runCmdlet(typed: Arg, args: readonly Given[], context: ScriptContext): Status | undefined {
  const { scope, runspace } = context;
  const spelled = typed.literal?.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, '') ?? '';
  const isOwn = runspace.defined.has(spelled);
  const { name, cmdlet } = isOwn ? { name: spelled, cmdlet: undefined } : cmdletNamed(spelled);
  const bound = cmdlet && bind(cmdlet.parameters, args);
  const isBuiltIn = cmdlet !== undefined || isCmdletName(name) || SHORTCUTS.test(name);
  if (!isOwn && (!isBuiltIn || isProgramCall(spelled, bound))) return undefined;

  const piped = pipedInto(context);
  const has = (names: string): boolean => names.split(' ').some((one) => bound?.has(one));
  const call = bound && { get: (one: string) => bound.get(one), has, piped, dir: scope.dir };
  const values = args.flatMap(({ value }) => value ?? []);
  const { command, args: operands = [], effect } = equivalentOf(name, args, call, context);
  const [program = '', ...flags] = command.split(' ');
  const sink = effect.swallows ? ({ kind: 'dropped' } as const) : context.sink;
  const described = {
    program,
    args: [...flags.map(literal), ...operands],
    input: undefined,
    dir: scope.dir,
    cmdlet: { program: name, args: spelledOut(args, bound) },
  };
  const run = record(typed.value, described, effect, { sink }, { ...context, sink });
  const result = status({ proven: scope.leftEarly ? [] : [run], blamed: effect.reliable ? [] : [run] });

  hide([...secretsAmong(name, args), among(TAKE_SECRETS, name) ? piped : undefined], context);
  noteNames(name, args, values, context);
  const runsBlocks = !isOwn && among(RUNS_BLOCKS, name);
  for (const { block } of runsBlocks ? [] : args) if (block) walkDormant(block, context);
  if (isOwn) {
    afterCall(context);
    return result;
  }
  applyLocation(name, call, scope);
  const script = name === 'invoke-expression' ? (call?.get('Command') ?? piped) : undefined;
  if (script?.literal !== undefined)
    return runScript({ ...fromArgs([script]), syntax: 'powershell' }, context, context.walker);
  if (runsBlocks) return maybe([result, runForEach(args, piped, context)]);
  if (args.some(({ block }) => block)) afterCall(context);
  return result;
}
