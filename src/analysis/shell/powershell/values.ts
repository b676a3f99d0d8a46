/** Works out what an expression gives, and walks the commands inside it. */
import type { Arg, FileText, Run, Span } from '../model.js';
import { assign, literal, spend, unknown } from '../scope.js';
import { GAP, knownText } from '../typed-text.js';
import { callMethod } from './dotnet.js';
import { replaced } from './edits.js';
import type { ScriptContext } from './model.js';
import { itemsOf } from './paths.js';
import { hide, namesSecret } from './secrets.js';
import type { Expression, Statement } from './syntax.js';

const CONSTANTS: Readonly<Record<string, string>> = { true: 'True', false: 'False' };
const HOME = /^(home|env:(home|userprofile))$/;

const spansOf = (args: readonly Arg[]): Span[] => [...new Set(args.flatMap(({ spans }) => spans))];

function madeFrom(args: readonly Arg[]): FileText | undefined {
  const text = args.find(({ from }) => from)?.from;
  return text && { path: text.path, whole: text.whole };
}

/** A value that cannot be known. It keeps where its `origins` were typed, in case it ends up in a file. */
export const opaque = (typed: string, origins: readonly Arg[] = []): Arg => ({
  ...unknown(typed),
  known: GAP,
  spans: spansOf(origins),
  from: madeFrom(origins),
});

export function listOf(values: readonly Arg[]): Arg {
  const items = values.flatMap(itemsOf);
  const [only] = items;
  if (only && items.length === 1) return only;
  return {
    ...opaque(items.map(({ value }) => value).join(' '), values),
    known: items.map(knownText).join('\n'),
    items,
  };
}

/** What these commands put out. It is known only if one of them alone says so. */
export function outputOf(writers: readonly Run[], all: readonly Run[] = writers): Arg {
  const origins = all.flatMap(({ effect }) => [...(effect.prints ?? []), ...(effect.yields ? [effect.yields] : [])]);
  return {
    ...((writers.length === 1 && writers[0]?.effect.yields) || opaque('$(…)', origins)),
    spans: spansOf(origins),
  };
}

function loneValue(statement: Statement): Expression | undefined {
  const [stage, other] = statement.type === 'pipeline' ? statement.stages : [];
  return stage?.type === 'value' && !other && stage.redirects.length === 0 ? stage.value : undefined;
}

/** Walks statements for their value. */
export function capture(body: readonly Statement[], context: ScriptContext): Arg {
  const values = body.flatMap((statement) => loneValue(statement) ?? []);
  if (values.length === body.length) return listOf(values.map((value) => evaluate(value, context)));
  const { runs } = context.found;
  const [writers, from]: [Run[], number] = [[], runs.length];
  context.run(body, { ...context, source: undefined, sink: { kind: 'dropped', writers } });
  return outputOf(body.every(({ type }) => type === 'pipeline') ? writers : [], runs.slice(from));
}

/** Walks a function or a block that may never run, for the text alone. All that it prints may reach a file. */
export function walkDormant(body: readonly Statement[], context: ScriptContext): void {
  const scope = { ...context.scope, dir: '.', stack: [], variables: new Map(context.scope.variables) };
  context.run(body, {
    ...context,
    scope,
    dormant: true,
    source: undefined,
    sink: { kind: 'file', name: '', feeders: [] },
  });
  context.runspace.mayMove ||= scope.dir !== '.';
  for (const [name, held] of scope.variables)
    if (held !== context.scope.variables.get(name)) context.runspace.mayAssign.add(name);
}

/** Forgets what a function or a stored block of the line may have changed. */
export function afterCall(context: ScriptContext): void {
  const { runspace, scope } = context;
  if (runspace.mayMove) scope.dir = undefined;
  for (const name of scope.variables.keys()) if (runspace.mayAssign.has(name)) blur(name, [], context);
}

/** The variable's value is no longer known, and now holds what was typed for `added`. */
export function blur(name: string, added: readonly Arg[], { scope }: ScriptContext): void {
  const held = scope.variables.get(name);
  assign(scope, name, opaque(`$${name}`, held ? [held, ...added] : added));
}

/** The variables that a change to this expression reaches. */
export function variablesIn(node: Expression): string[] {
  if (node.type === 'variable') return [node.name];
  if (node.type === 'member') return variablesIn(node.owner);
  if (node.type === 'list') return node.items.flatMap(variablesIn);
  return node.type === 'operation' ? node.operands.flatMap(variablesIn) : [];
}

function valueOfVariable(name: string, context: ScriptContext): Arg {
  const held = context.scope.variables.get(name);
  spend(context, held?.items?.length ?? 0, held && knownText(held).length + held.spans.length);
  // An outer POSIX shell has put a value of its own here.
  if (context.placeholders.includes('$')) return opaque(`$${name}`, held ? [held] : []);
  if (held) return held.literal === undefined && !held.items ? { ...held, value: `$${name}` } : held;
  if (name === 'null') return { ...literal(''), items: [] };
  if (Object.hasOwn(CONSTANTS, name)) return literal(CONSTANTS[name] ?? '');
  return { ...opaque(`$${name}`), literal: HOME.test(name) ? '~' : name === 'pwd' ? '.' : undefined };
}

function text(node: Expression & { type: 'text' }, context: ScriptContext): Arg {
  const span = context.locate(node);
  if (node.quoting === 'here') context.found.hidden.push(span);
  const pieces = node.parts.map((part) => (typeof part === 'string' ? literal(part) : evaluate(part, context)));
  let [value, known] = ['', ''];
  let whole: string | undefined = '';
  for (const piece of pieces) {
    spend(context, 0, piece.value.length);
    // `$HOME` and `$PWD` have stand-ins, which hold only at the start of a path.
    const misplaced = value !== '' && piece.literal !== piece.value;
    whole = whole === undefined || piece.literal === undefined || misplaced ? undefined : whole + piece.literal;
    value += piece.value;
    known += knownText(piece);
  }
  if (context.placeholders.some((mark) => whole?.includes(mark))) whole = undefined;
  return { value, literal: whole, known, glob: false, spans: [span, ...spansOf(pieces)], from: madeFrom(pieces) };
}

function member(node: Expression & { type: 'member' }, context: ScriptContext): Arg {
  const owner = evaluate(node.owner, context);
  if (!node.args) {
    const isPath = owner.literal !== undefined && owner.literal !== owner.value && node.name === 'path';
    return isPath || (owner.found && node.name === 'fullname') ? owner : opaque('$(…)', [owner]);
  }
  const args = node.args.map((arg) => evaluate(arg, context));
  const { origins, changes, result } = callMethod(
    node.owner.type === 'type' ? node.owner.name : '',
    node.name,
    args,
    context,
  );
  for (const name of changes ? variablesIn(node.owner) : []) blur(name, args, context);
  const value = result ?? opaque('$(…)', [owner, ...origins]);
  const isReplacement = node.name === 'replace' && args.length === 2 && owner.from;
  return isReplacement ? { ...value, from: replaced(owner.from, 'replace', ...args) } : value;
}

function table(node: Expression & { type: 'table' }, context: ScriptContext): Arg {
  const values = node.entries.map(({ key, value }) => {
    const given = capture([value], context);
    if (namesSecret(key)) hide([given], context);
    return given;
  });
  return { ...opaque('@{…}'), spans: [context.locate(node), ...spansOf(values)] };
}

/** Only a row of replacements in a file's text is followed. */
function operation(operands: readonly Arg[], operators: readonly string[]): Arg {
  const value = opaque('$(…)', operands);
  if (operators.length === 0 || operators.length % 2 || operators.some((one, at) => (one === ',') !== (at % 2 === 1)))
    return value;
  let from = operands[0]?.from;
  for (let at = 0; at < operators.length; at += 2)
    from = replaced(from, operators[at] ?? '', operands[at + 1], operands[at + 2]);
  return { ...value, from: from ?? value.from };
}

export function evaluate(node: Expression, outer: ScriptContext): Arg {
  const context = { ...outer, depth: outer.depth + 1 };
  spend(context, 1);
  const all = (nodes: readonly Expression[]): Arg[] => nodes.map((one) => evaluate(one, context));
  switch (node.type) {
    case 'text':
      return text(node, context);
    case 'variable':
      return valueOfVariable(node.name, context);
    case 'list':
      return listOf(all(node.items));
    case 'group':
      return capture(node.body, context);
    case 'member':
      return member(node, context);
    case 'block':
      walkDormant(node.body, context);
      return opaque('{…}');
    case 'type':
      return opaque(`[${node.name}]`);
    case 'table':
      return table(node, context);
    case 'operation':
      return operation(all(node.operands), node.operators ?? []);
  }
}
