import type { AndOr, CompoundList, For, ParsedScript, Pipeline, Statement, SyntaxNode } from 'unbash';
import { bash } from '../../platform/libraries.cjs';
import { type Readable, runCommand, type Walker } from './command.js';
import { MAX_LOOP_WORDS } from './limits.js';
import type { Context, Findings, PipeSink, Run } from './model.js';
import { parseBounded } from './parse.js';
import { parseScript } from './powershell/parse.js';
import { walkScript } from './powershell/walk.js';
import { redirect } from './redirects.js';
import { assign, fork, merge, requiring, spend, unknown } from './scope.js';
import { and, exited, maybe, or, type Status, sequence, status, strict } from './status.js';
import type { Syntax } from './types.js';
import { expand } from './words.js';

const walker: Walker = { walk, substitute, read };

/** Parses a script. Whether it is whole and what its positions refer to are as for `parseBounded`. */
export function read(script: string, syntax: Syntax | undefined, found: Findings): Readable {
  if (syntax === undefined) {
    const { script: tree, ...parsed } = parseBounded(script, found);
    return { ...parsed, walk: (context) => walk(tree, context) };
  }
  const { statements: body, whole } = parseScript(script);
  found.complete &&= whole;
  return { source: script, whole, workChars: script.length, walk: (context) => walkScript(body, context, walker) };
}

/** Visits a node in the order the shell would run it, and adds what it does to the findings. */
export function walk(node: SyntaxNode, outer: Context): Status {
  const context = { ...outer, depth: outer.depth + 1 };
  spend(context, 1);
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return statements(node.commands, context);
    case 'AndOr':
      return andOr(node, context);
    case 'Pipeline':
      return pipeline(node, context);
    case 'Command':
      return checked(runCommand(node, context, walker), context);
    case 'Subshell':
      return checked(exited(walk(node.body, fork(context))), context);
    case 'BraceGroup':
      return walk(node.body, context);
    case 'Redirected':
      for (const child of node.redirects) substitute(child, context);
      return walk(node.command, { ...context, sink: redirect(node.redirects, context).sink });
    case 'If':
      return conditional([node, ...node.elif], node.else, context);
    case 'While':
      return maybe([clause(node.clause, context), branches([node.body], context)]);
    case 'For':
      return loop(node, context);
    case 'Select':
      assign(context.scope, node.name.value, unknown(''));
      return branches([node.body], context);
    case 'ArithmeticFor':
      return branches([node.body], context);
    case 'Case':
      substitute(node.word, context);
      return branches(
        node.items.map((item) => item.body),
        context,
      );
    case 'Function':
      walk(node.body, fork(context, { dormant: true }));
      if (node.body.type !== 'CompoundList') {
        context.found.functions.set(node.name.value, { body: node.body, locate: context.locate });
      }
      return status();
    case 'Coproc':
      walk(node.body, fork(context, { background: true, sink: { kind: 'dropped' } }));
      return status();
    default:
      substitute(node, context);
      return checked(status({ blamed: ['unnamed'] }), context);
  }
}

function checked(result: Status, context: Context): Status {
  return context.scope.errexit && !context.tested ? strict(result) : result;
}

function statements(nodes: readonly Statement[], outer: Context): Status {
  let context = outer;
  return sequence(
    nodes.map((node) => {
      const result = statement(node, context);
      context = requiring(context, result.survived);
      return result;
    }),
  );
}

function statement(node: Statement, context: Context): Status {
  if (!node.background) return walk(node.command, context);
  walk(node.command, fork(context, { background: true }));
  return status();
}

function andOr(node: AndOr, context: Context): Status {
  let result = status();
  for (const [index, child] of node.commands.entries()) {
    const own = { ...context, tested: context.tested || index < node.commands.length - 1 };
    if (index === 0) result = walk(child, own);
    else if (node.operators[index - 1] === '&&')
      result = and(result, walk(child, requiring(own, [...result.survived, ...result.proven])));
    else {
      const branch = fork(own);
      const fallback = walk(child, branch);
      if (fallback.always !== 'aborts' && fallback.always !== 'relays') merge(context.scope, branch.scope);
      result = or(result, fallback);
    }
  }
  return result;
}

function pipeline(node: Pipeline, context: Context): Status {
  const negated = node.prefixes.filter((prefix) => prefix.type === 'Negation').length % 2 === 1;
  const tested = context.tested || negated;
  let source = context.source;
  const stages = node.commands.map((child, index) => {
    if (node.commands.length === 1) return walk(child, { ...context, tested });
    const pipe: PipeSink | undefined = index < node.commands.length - 1 ? { kind: 'pipe', writers: [] } : undefined;
    const stage = exited(walk(child, fork(context, { tested, source, sink: pipe ?? context.sink })));
    source = pipe;
    return stage;
  });
  if (negated) return status({ blamed: ['unnamed'], fatal: maybe(stages).fatal });
  const last = stages.at(-1) ?? status();
  if (stages.length === 1) return last;
  if (!context.scope.pipefail) return checked(last, context);
  return checked({ ...maybe(stages), proven: stages.flatMap((stage) => stage.proven) }, context);
}

function conditional(
  arms: { clause: CompoundList; then: CompoundList }[],
  otherwise: CompoundList | undefined,
  context: Context,
): Status {
  const clauses = arms.map((arm) => clause(arm.clause, context));
  const bodies = [...arms.map((arm) => arm.then), ...(otherwise ? [otherwise] : [])];
  return maybe([...clauses, branches(bodies, context, clauses)]);
}

/** Walks a condition. Its failure is dropped, unless it ends the shell. */
function clause(node: CompoundList, context: Context): Status {
  const { fatal, proven } = walk(node, { ...context, tested: true });
  return status({ fatal, proven });
}

/** `conditions` holds the status on which each body depends, where there is one. */
function branches(bodies: CompoundList[], context: Context, conditions: Status[] = []): Status {
  const before = fork(context);
  return maybe(
    bodies.map((body, at) => {
      const branch = fork(requiring(before, conditions[at]?.proven ?? []));
      const result = walk(body, branch);
      if (result.always !== 'aborts') merge(context.scope, branch.scope);
      return result;
    }),
  );
}

function loop(node: For, context: Context): Status {
  const words = (node.wordlist ?? []).flatMap((word) => {
    substitute(word, context);
    return expand(word, context);
  });
  const countable = words.length > 0 && words.length <= MAX_LOOP_WORDS;
  if (!countable || words.some((word) => word.glob || word.literal === undefined)) {
    assign(context.scope, node.name.value, unknown('', ...words));
    return branches([node.body], context);
  }
  return sequence(
    words.map((word) => {
      assign(context.scope, node.name.value, word);
      return walk(node.body, context);
    }),
  );
}

/** Walks the command and process substitutions below a node. Returns the status of the last one. */
function substitute(node: SyntaxNode, outer: Context): Status | undefined {
  const context = { ...outer, depth: outer.depth + 1 };
  if (node.type === 'HereDocBody' && !/\$\(|`/.test(node.text)) return undefined;
  spend(context, 0, node.end - node.pos);
  if ('script' in node) return substitution(node.script, node, context);
  let last: Status | undefined;
  bash().forEachChild(node, (child) => {
    last = substitute(child, context) ?? last;
  });
  return last;
}

function substitution(script: ParsedScript | undefined, node: SyntaxNode, context: Context): Status {
  const whole = context.locate(node);
  if (!script || script.errors?.length) {
    context.found.complete = false;
    context.found.hidden.push(whole);
    return status({ blamed: ['unnamed'] });
  }
  // Escaped backticks are parsed from a decoded copy, whose positions do not match the line.
  const locate = script.source === undefined ? context.locate : () => whole;
  const writers: Run[] = [];
  context.found.captured.set(node, writers);
  const inner = fork(context, { locate, source: undefined, sink: { kind: 'dropped', writers } });
  inner.scope.errexit = false;
  return exited(walk(script, inner));
}
