/** One stage of a pipeline: its redirections, and the value, block, cmdlet or program that it is. */
import { record, runProgram } from '../command.js';
import type { Arg, Effect, Sink } from '../model.js';
import { baseName } from '../paths.js';
import { openFile } from '../redirects.js';
import { literal, spend } from '../scope.js';
import { type Status, status } from '../status.js';
import { runBlock, runCmdlet } from './cmdlet.js';
import { existing } from './cmdlets/files.js';
import type { Given, ScriptContext } from './model.js';
import { filesIn, itemsOf, slashed, withPathSlashes } from './paths.js';
import { hide, secretsAmong } from './secrets.js';
import type { Argument, Command, Expression, Redirect, Stage } from './syntax.js';
import { afterCall, evaluate, opaque, outputOf } from './values.js';

/** Records the files that redirections write, and gives where the output goes. */
function redirect(redirects: readonly Redirect[], context: ScriptContext): Sink {
  let { sink } = context;
  for (const { takesOutput, appends, target } of redirects) {
    const [file] = filesIn(evaluate(target, context), true);
    const { dir } = context.scope;
    let opened: Sink = { kind: 'dropped' };
    if (file && !/^(nul:?|\/dev\/null|)$/i.test(file.value)) {
      opened = openFile({ arg: existing(file, dir), mode: appends ? 'modify' : 'replace' }, dir, context, takesOutput);
    }
    if (takesOutput) sink = opened;
  }
  return sink;
}

/** A value that stands alone is printed. */
function runValue(node: Expression, redirects: readonly Redirect[], outer: ScriptContext): Status {
  if (node.type === 'group') {
    const { blamed, fatal } = outer.run(node.body, { ...outer, sink: redirect(redirects, outer) });
    return status({ blamed, fatal });
  }
  const value = evaluate(node, outer);
  const context = { ...outer, sink: redirect(redirects, outer) };
  if (context.sink.kind === 'terminal' && redirects.length === 0) return status();
  const call = {
    program: 'echo',
    args: [value],
    input: undefined,
    dir: context.scope.dir,
    cmdlet: { program: '', args: [] },
  };
  const effect: Effect = { kind: 'neutral', reliable: true, prints: [value], yields: value };
  record('echo', call, effect, { sink: context.sink }, context);
  return status();
}

function givenFor({ parameter, value }: Argument, context: ScriptContext): Given {
  const isBare = (node: Expression): boolean =>
    node.type === 'list' ? node.items.every(isBare) : node.type === 'text' && node.quoting === 'none';
  const isSplat = value?.type === 'variable' && value.splat === true;
  if (value?.type === 'block') return { parameter, value: opaque('{…}'), isBare: false, isSplat, block: value.body };
  return { parameter, value: value && evaluate(value, context), isBare: !value || isBare(value), isSplat };
}

/** The words that a program gets for one argument. */
function wordsFor(node: Argument, { parameter, value, isBare }: Given, context: ScriptContext): Arg[] {
  const span = context.locate(node);
  // A program takes a block as its text, as `pwsh -Command { ... }` does.
  if (node.value?.type === 'block') return [{ ...literal(node.value.typed), spans: [span] }];
  const flag = parameter === undefined ? '' : `-${parameter}${value ? ':' : ''}`;
  // A list that is typed without blanks, as in `--only=a,b`, stays one word.
  const items = itemsOf(value);
  const joined = items.map((item) => item.value).join(',');
  const isOneWord = node.value?.type === 'list' && isBare && joined.length === node.value.end - node.value.pos;
  const words = !value ? [literal('')] : isOneWord ? [literal(joined)] : items;
  return words.map((word) => {
    const typed = {
      ...word,
      value: flag + word.value,
      literal: word.literal === undefined ? undefined : flag + word.literal,
    };
    const option = /^-[\w-]*=?/.exec(typed.value)?.[0] ?? '';
    const bare = context.found.line.startsWith(option, span.pos) ? option.length : 0;
    const spans = [span, ...word.spans.filter(({ pos, end }) => pos !== span.pos || end !== span.end)];
    return { ...withPathSlashes(typed, isBare), glob: isBare && /[*?]/.test(word.value), spans, bare };
  });
}

/** `.\Gradlew.BAT` is `./gradlew`, and `Git` is `git`. */
function asProgram(name: Arg): Arg {
  const path = name.value.replaceAll('\\', '/');
  const base = baseName(path);
  const plain = base.replace(/\.(exe|cmd|bat|com)$|(?<=^(np[mx]|pnpm|yarn))\.ps1$/i, '');
  const isOwnFile = plain === base && (path !== base || base.includes('.'));
  const value =
    isOwnFile || name.literal === undefined
      ? path.slice(0, path.length - base.length) + plain
      : path.slice(0, -base.length) + plain.toLowerCase();
  return { ...name, value, literal: name.literal && slashed(value) };
}

function runCommand(node: Command, outer: ScriptContext): Status {
  const name = node.name.type === 'block' ? opaque('{…}') : evaluate(node.name, outer);
  const args = node.args.map((arg) => givenFor(arg, outer));
  spend(
    outer,
    args.reduce((count, { value }) => count + (value?.items?.length ?? 1), 0),
  );
  const context = { ...outer, sink: redirect(node.redirects, outer) };
  if (node.name.type === 'block') {
    hide(
      args.map(({ value }) => value),
      context,
    );
    return runBlock(node.name.body, context, node.operator === '.');
  }
  const asCmdlet = runCmdlet(name, args, context);
  if (asCmdlet) return asCmdlet;
  const words = node.args.flatMap((arg, at) => wordsFor(arg, args[at] as Given, context));
  const program = asProgram(name);
  // Text that is piped to a program is left out, as a here-string is.
  hide([...secretsAmong(program.value, args), outputOf(context.source?.writers ?? [])], context);
  if (program.value === 'cmd' && context.sink.kind !== 'terminal' && /^echo\b/i.test(words[1]?.value ?? ''))
    hide(words.slice(1), context);
  const result = runProgram([program, ...words], { sink: context.sink }, context, context.walker);
  if (name.literal === undefined) afterCall(context);
  return result;
}

export function runStage(stage: Stage, context: ScriptContext): Status {
  return stage.type === 'value' ? runValue(stage.value, stage.redirects, context) : runCommand(stage, context);
}
