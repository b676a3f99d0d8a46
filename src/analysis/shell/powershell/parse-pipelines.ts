import { argumentValue, expression, startsValue, word } from './parse-expressions.js';
import type { Scanner } from './scanner.js';
import type { Argument, Command, Redirect, Stage, Statement } from './syntax.js';

const ENDS_COMMAND = /[\r\n;|&)}]|$/y;
const PARAMETER = /[-–—―][A-Za-z_?][\w-]*(?::|(?![^\s;|&(){}]))/y;

export const endsCommand = (scanner: Scanner): boolean => scanner.skipBlanks().sees(ENDS_COMMAND);

/** Adds a redirection to `redirects`, if one stands here. One stream that joins another needs no entry. */
function takeRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  if (scanner.take(/[2-6*]>&1/y)) return true;
  const operator = scanner.take(/[1-6*]?>>?/y);
  if (!operator) return false;
  const target = word(scanner.skipBlanks());
  redirects.push({ takesOutput: /^[1*>]/.test(operator), appends: operator.endsWith('>>'), target });
  return true;
}

/** After `--%`, the rest of the line is passed on as it stands. */
function verbatim(scanner: Scanner): Argument[] {
  const args: Argument[] = [];
  for (;;) {
    scanner.take(/[ \t]+/y);
    const pos = scanner.at;
    const text = scanner.take(/(?:"[^"\r\n]*"?|[^\s|"&]|&(?!&))+/y)?.replaceAll('"', '');
    if (text === undefined) return args;
    const span = { pos, end: scanner.at };
    const isKnown = !/%\w+%/.test(text);
    args.push({
      ...span,
      value: isKnown
        ? { type: 'text', parts: [text], quoting: 'none', ...span }
        : { type: 'operation', operands: [], ...span },
    });
  }
}

function command(scanner: Scanner): Command {
  const operator = scanner.take(/&(?!&)|\.(?=[\s$'"({])/y);
  const name = word(scanner.skipBlanks());
  const args: Argument[] = [];
  const redirects: Redirect[] = [];
  while (!endsCommand(scanner)) {
    const pos = scanner.at;
    if (scanner.char === '<') scanner.fail();
    if (scanner.take(/--%(?!\S)/y)) args.push(...verbatim(scanner));
    else if (!takeRedirect(scanner, redirects)) {
      const parameter = scanner.take(PARAMETER);
      const end = scanner.at;
      const value = parameter && !parameter.endsWith(':') ? undefined : argumentValue(scanner.skipBlanks());
      args.push({ parameter: parameter?.slice(1).replace(/:$/, ''), value, pos, end: value?.end ?? end });
    }
  }
  return { type: 'command', operator, name, args, redirects };
}

function pipeline(scanner: Scanner): Statement {
  const stages: Stage[] = [];
  if (startsValue(scanner)) {
    const value = expression(scanner);
    const sign = scanner.skipBlanks().take(/(?:[-+*/%]|\?\?)?=/y);
    if (sign)
      return {
        type: 'assignment',
        target: value,
        builds: sign !== '=',
        value: scanner.rules.statement(scanner.skipLines()),
      };
    const redirects: Redirect[] = [];
    while (takeRedirect(scanner.skipBlanks(), redirects));
    stages.push({ type: 'value', value, redirects });
  } else stages.push(command(scanner));
  while (scanner.takeBelow(/\|(?!\|)/y)) stages.push(command(scanner.skipLines()));
  return { type: 'pipeline', stages };
}

/** Pipelines joined by `&&` and `||`, or an assignment. */
export function chain(scanner: Scanner): Statement {
  let left = pipeline(scanner);
  for (;;) {
    const operator = scanner.skipBlanks().take(/&&|\|\||&/y);
    if (!operator) return left;
    if (operator === '&') return { type: 'background', job: left };
    left = { type: 'chain', operator, left, right: pipeline(scanner.skipLines()) };
  }
}
