/** Visits a PowerShell script in the order that it would run, and adds what it does to the findings. */
import type { Walker } from '../command.js';
import { MAX_LOOP_WORDS } from '../limits.js';
import type { Arg, Context, PipeSink, Run } from '../model.js';
import { assign, fork, merge, requiring, spend } from '../scope.js';
import { and, maybe, or, type Status, sequence, status } from '../status.js';
import type { ScriptContext } from './model.js';
import { itemsOf } from './paths.js';
import { hide, isSecretFor } from './secrets.js';
import { runStage } from './stage.js';
import type { Stage, Statement } from './syntax.js';
import { blur, capture, opaque, variablesIn, walkDormant } from './values.js';

/** Conditions on the command before. Windows PowerShell has no `&&`, and these take its place. */
const SUCCEEDED = /^\s*(\$\?|\$LASTEXITCODE\s+-eq\s+0)\s*$/i;
const FAILED = /^\s*((-not\s*|!\s*)\$\?|\$LASTEXITCODE(\s+-ne\s+0)?)\s*$/i;

type Of<Type> = Extract<Statement, { type: Type }>;

/** Walks a script as a process of its own. */
export function walkScript(body: readonly Statement[], context: Context, walker: Walker): Status {
  const runspace = {
    startDir: context.scope.dir,
    defined: new Set<string>(),
    mayMove: false,
    mayAssign: new Set<string>(),
  };
  return statements(body, { ...context, runspace, walker, run: statements });
}

function statements(body: readonly Statement[], outer: ScriptContext): Status {
  let context = outer;
  const results: Status[] = [];
  for (const [at, node] of body.entries()) {
    const result = statement(node, context, results.at(-1)?.proven ?? []);
    context = requiring(context, result.survived);
    results.push(result);
    if (node.type !== 'jump') continue;
    walkDormant(body.slice(at + 1), context);
    break;
  }
  // A host may report the last exit code of a program, whatever cmdlets ran after it.
  const blamed = results.flatMap((result) => result.blamed);
  return { ...sequence(results), blamed };
}

/** `previous` are the commands that succeeded if the statement before this one did. */
function statement(node: Statement, outer: ScriptContext, previous: Run[] = []): Status {
  const context = { ...outer, depth: outer.depth + 1 };
  spend(context, 1);
  switch (node.type) {
    case 'pipeline':
      return pipeline(node.stages, context);
    case 'chain':
      return chain(node, context);
    case 'background':
      statement(node.job, fork(context, { background: true, sink: { kind: 'dropped' } }));
      return status();
    case 'assignment':
      return assignment(node, context);
    case 'if':
      return conditional(node, context, previous);
    case 'foreach':
      return loop(node, context);
    case 'control': {
      const before = statements(node.before, context);
      const between = node.branches.map((body) => branch(body, context));
      return maybe([before, ...between, statements(node.after, context)]);
    }
    case 'function':
      walkDormant(node.body, context);
      context.runspace.defined.add(node.name);
      return status();
    case 'jump':
      return jump(node, context);
  }
}

/** A pipeline fails if any stage does, but `Select-Object -First` stops the earlier ones, so they are not proven. */
function pipeline(stages: readonly Stage[], context: ScriptContext): Status {
  let { source } = context;
  const results = stages.map((stage, at) => {
    const pipe: PipeSink | undefined = at < stages.length - 1 ? { kind: 'pipe', writers: [] } : undefined;
    const result = runStage(stage, { ...context, source, sink: pipe ?? context.sink });
    source = pipe;
    return result;
  });
  return { ...(results.at(-1) ?? status()), blamed: results.flatMap(({ blamed }) => blamed) };
}

function chain({ operator, left, right }: Of<'chain'>, context: ScriptContext): Status {
  const first = statement(left, context);
  if (operator === '&&') return and(first, statement(right, requiring(context, [...first.survived, ...first.proven])));
  return or(first, branch([right], context));
}

/** Walks statements that may not run. */
function branch(body: readonly Statement[], context: ScriptContext, from: ScriptContext = context): Status {
  const inner = fork(from);
  const result = statements(body, inner);
  if (result.always !== 'aborts' && result.always !== 'relays') merge(context.scope, inner.scope);
  return result;
}

function assignment({ target, builds, value }: Of<'assignment'>, context: ScriptContext): Status {
  const { runs } = context.found;
  const from = runs.length;
  const given = value ? capture([value], context) : opaque('');
  // A stand-in for the current folder would be wrong after the next `Set-Location`.
  const isRelative = ({ literal, value: typed }: Arg): boolean => literal !== typed && !!literal?.startsWith('.');
  const isPlain = target.type === 'variable' && !builds && !itemsOf(given).some(isRelative);
  for (const name of variablesIn(target).filter((one) => one !== 'null')) {
    if (isSecretFor(target.type === 'member' ? target.name : name, given)) hide([given], context);
    if (isPlain) assign(context.scope, name, given);
    else blur(name, [given], context);
  }
  return status({ blamed: runs.slice(from).filter(({ effect }) => !effect.reliable) });
}

function conditional({ arms, otherwise }: Of<'if'>, context: ScriptContext, previous: Run[]): Status {
  for (const { condition } of arms) capture(condition, context);
  const typed = arms[0]?.typed ?? '';
  const bodies = [...arms.map(({ body }) => body), ...(otherwise ? [otherwise] : [])];
  const before = fork(context);
  const results = bodies.map((body, at) => {
    const followsSuccess = (at === 0 ? SUCCEEDED : FAILED).test(typed);
    return branch(body, context, requiring(before, followsSuccess ? previous : []));
  });
  const always = FAILED.test(typed) ? results[0]?.always : undefined;
  const stops = always === 'aborts' || always === 'relays';
  return stops ? { ...maybe(results.slice(1)), survived: previous } : maybe(results);
}

function loop({ variable, over, body }: Of<'foreach'>, context: ScriptContext): Status {
  const whole = capture([over], context);
  const items = itemsOf(whole);
  if (items.length === 0 || items.length > MAX_LOOP_WORDS || items.some(({ literal }) => literal === undefined)) {
    assign(context.scope, variable, opaque(`$${variable}`, [whole]));
    return branch(body, context);
  }
  return maybe(
    items.map((item) => {
      assign(context.scope, variable, item);
      return statements(body, context);
    }),
  );
}

function jump({ keyword, value, typed }: Of<'jump'>, context: ScriptContext): Status {
  const { scope } = context;
  const certain = !scope.leftEarly;
  const given = value ? [value] : [];
  if (keyword === 'return') statements(given, context);
  else capture(given, context);
  if (keyword === 'throw' || (keyword === 'exit' && /^[1-9]\d?$/.test(typed))) {
    return status({ fatal: ['unnamed'], always: certain ? 'aborts' : undefined });
  }
  scope.leftEarly = true;
  if (keyword !== 'exit' || /^0?$/.test(typed)) return status();
  return status({ fatal: ['unnamed'], always: certain && /^\$LASTEXITCODE$/i.test(typed) ? 'relays' : undefined });
}
