import type { Assignment, Command, SyntaxNode } from 'unbash';
import { applyBuiltin, exitStatus } from './builtins.js';
import type { Arg, Call, Context, Effect, Findings, Run, Span } from './model.js';
import type { Parsed } from './parse.js';
import { baseName, programName, resolve } from './paths.js';
import { effectOf } from './programs/index.js';
import { listedByAll } from './programs/listers.js';
import { type NestedScript, nestedScript } from './programs/shells.js';
import { peel } from './programs/wrappers.js';
import { notePaths, openFile, recordWrite, redirect, type Streams } from './redirects.js';
import { assign, fork, merge, newScope, spend, unknown } from './scope.js';
import { exited, type Status, status } from './status.js';
import type { Syntax } from './types.js';
import { expand, expandValue } from './words.js';

/** A parsed script of either syntax. */
export interface Readable extends Omit<Parsed, 'script'> {
  walk(context: Context): Status;
}

/** The walk's functions, passed in to avoid an import cycle. */
export interface Walker {
  walk(node: SyntaxNode, context: Context): Status;
  substitute(node: SyntaxNode, context: Context): Status | undefined;
  read(script: string, syntax: Syntax | undefined, found: Findings): Readable;
}

/** One simple command: its substitutions, redirections, assignments and program. */
export function runCommand(node: Command, context: Context, walker: Walker): Status {
  const substituted = walker.substitute(node, context);
  const streams = redirect(node.redirects, context);
  if (!node.name) {
    for (const item of node.prefix) if (item.type === 'Assignment') setVariable(item, context);
    return substituted ?? status();
  }
  const argv = [node.name, ...node.args].flatMap((item) => {
    if (item.type === 'Word') return expand(item, context);
    setVariable(item, context);
    return [unknown(item.text)];
  });
  if (argv.length === 1 && argv[0]?.value === 'exec') context.scope.output = streams.sink;
  return runProgram(argv, streams, { ...context, sink: streams.sink }, walker);
}

function setVariable(node: Assignment, context: Context): void {
  const value =
    node.value.type === 'Word'
      ? expandValue(node.value, context)
      : { ...unknown(''), spans: [context.locate(node.value)] };
  const partial = node.append || node.index;
  assign(context.scope, node.name, partial ? unknown('', value, context.scope.variables.get(node.name)) : value);
}

export function runProgram(typed: Arg[], streams: Streams, outer: Context, walker: Walker): Status {
  const source = streams.input || streams.inputFile ? undefined : outer.source;
  const { argv, layers, chdir, placeholder, fed } = peel(typed, () => listedByAll(source?.writers, outer.scope.dir));
  const [name, ...args] = argv;
  if (!name) return status();
  const context = chdir.length > 0 || placeholder ? fork(outer) : { ...outer };
  context.depth += 1;
  if (layers.some(([wrapper]) => wrapper?.value.endsWith('timeout'))) context.timeLimited = true;
  spend(context, argv.length, context.scope.dir?.length);
  context.scope.dir = chdir.reduce(resolve, context.scope.dir);
  if (placeholder) context.placeholders = [...context.placeholders, placeholder];

  const defined = argv === typed ? context.found.functions.get(name.value) : undefined;
  if (defined) {
    const inner = fork(context, { locate: defined.locate });
    setParameters(inner, args);
    const result = walker.walk(defined.body, inner);
    merge(context.scope, inner.scope);
    return result;
  }
  const program = programName(name.value);
  const script = nestedScript(program, args, streams.input);
  for (const [wrapper, ...words] of context.dormant ? [] : [...layers, ...(script ? [argv] : [])]) {
    context.found.wrappers.push({ program: baseName(wrapper?.value ?? ''), args: words.map((word) => word.value) });
  }
  if (script) return runScript(script, context, walker);

  const call = { program, args: fed ? [...args, fed] : args, input: streams.input?.text, dir: context.scope.dir };
  const effect = effectOf(call);
  const run = record(name.value, call, effect, streams, context, args);
  for (const spawned of effect.spawns ?? []) {
    const inner = fork(context, { placeholders: [...context.placeholders, '{}'], source: undefined });
    if (effect.spawnsElsewhere) inner.scope.dir = undefined;
    runProgram(spawned, { sink: context.sink }, inner, walker);
  }
  const result = status({ proven: context.scope.leftEarly ? [] : [run], blamed: effect.reliable ? [] : [run] });
  applyBuiltin(program, args, context.scope);
  return { ...result, ...exitStatus(program, args, context.scope) };
}

/** Adds a run to the findings, with the files that it reads and writes. `invoked` is its name as it was typed, and `args` lack what `xargs` adds. */
export function record(
  invoked: string,
  call: Call,
  effect: Effect,
  streams: Streams,
  context: Context,
  args: Arg[] = call.args,
): Run {
  const { found } = context;
  const dir = (effect.chdir ?? []).reduce(resolve, context.scope.dir);
  const filters = streams.inputFile !== undefined && effect.kind === 'neutral';
  const run: Run = {
    program: call.program,
    invoked,
    args: args.map((arg) => arg.value),
    dir: context.scope.dir,
    effect: filters ? { ...effect, kind: 'lookup' } : effect,
    call,
    input: streams.input,
    source: context.source,
    sink: context.sink,
    saves: (effect.saves ?? []).map((target) => openFile(target, dir, context, true)),
    background: context.background,
    timeLimited: context.timeLimited,
    authored: effect.prints !== undefined || (streams.input !== undefined && effect.kind === 'neutral'),
    dormant: context.dormant,
    requires: context.requires,
    globs: args.filter((arg) => arg.glob).map((arg) => arg.value),
    writesEnd: 0,
  };
  found.runs.push(run);
  if (run.sink.kind !== 'file' && !run.dormant) run.sink.writers?.push(run);
  if (context.source) context.source.reader ??= run;
  for (const arg of effect.hides ?? []) found.hidden.push(...arg.spans);
  for (const target of effect.writes ?? []) recordWrite(target, dir, context);
  run.writesEnd = found.writes.length;
  const list = (paths: Set<string>, items: (Arg | undefined)[] = []): void => notePaths(paths, items, dir, context);
  list(found.reads, effect.reads);
  list(found.inputs, effect.inputs);
  if (effect.reads) list(found.reads, [streams.inputFile]);
  if (!effect.unlessPiped || !(context.source || streams.input || streams.inputFile))
    list(found.searches, effect.searches);
  return run;
}

function setParameters(context: Context, args: Arg[]): void {
  for (let index = 1; index <= 9; index++) {
    const arg = args[index - 1];
    if (arg) assign(context.scope, String(index), arg.glob ? unknown('', arg) : arg);
    else context.scope.variables.delete(String(index));
  }
  for (const all of ['@', '*']) assign(context.scope, all, unknown('', ...args));
}

/** Walks the script of `sh -c`, `pwsh -Command`, `eval` or a heredoc fed to a shell. */
export function runScript(script: NestedScript, context: Context, walker: Walker): Status {
  const { found } = context;
  const parsed = walker.read(script.source, script.syntax, found);
  spend(context, 1, parsed.workChars);
  const [whole = { pos: 0, end: 0 }] = script.spans;
  // Positions carry over only when the script stands in the line letter for letter.
  const offset = parsed.whole ? found.line.slice(whole.pos, whole.end).indexOf(parsed.source) : -1;
  const locate = (span: Span): Span =>
    offset < 0 ? whole : { pos: whole.pos + offset + span.pos, end: whole.pos + offset + span.end };
  if (offset < 0) found.aliases.push([whole, script.spans]);
  if (!parsed.whole || script.isEncoded) found.hidden.push(...script.spans);

  const placeholders = script.exact ? context.placeholders : [...context.placeholders, '$', '`'];
  if (!script.process) return parsed.walk({ ...context, locate, placeholders });
  const { errexit, pipefail, parameters, chdir } = script.process;
  const dir = chdir ? resolve(context.scope.dir, chdir) : context.scope.dir;
  const scope = { ...newScope(dir), errexit, pipefail, leftEarly: context.scope.leftEarly };
  const inner = { ...context, scope, locate, placeholders, tested: false };
  setParameters(inner, parameters);
  return exited(parsed.walk(inner));
}
