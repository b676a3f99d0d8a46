/** Parses a PowerShell script in one pass. */
import { MASK } from '../../secrets/spans.js';
import { MAX_VISITED_CHARS } from '../limits.js';
import { bracketed, word } from './parse-expressions.js';
import { chain, endsCommand } from './parse-pipelines.js';
import { variableName } from './parse-strings.js';
import { Scanner } from './scanner.js';
import type { Arm, Expression, Statement } from './syntax.js';

const KEYWORD =
  /(?::\w+\s+)?(?:(?:if|foreach|for|while|param)(?=\s*\()|(?:do|try|begin|process|end)(?=\s*\{)|(?:switch|trap|function|filter|exit|return|throw|break|continue)(?![^\s;({)}]))/iy;
/** Attributes stand before `param` with nothing between. */
const BEFORE_PARAM = /\[(?=cmdletbinding\(|outputtype\()/iy;

export interface Script {
  statements: Statement[];
  /** False past a limit or a syntax error. */
  whole: boolean;
}

function enclosed(scanner: Scanner, opener: RegExp, closer: string): Statement[] {
  scanner.skipLines().expect(opener);
  return statements(scanner, closer);
}

const head = (scanner: Scanner): Statement[] => enclosed(scanner, /\(/y, ')');
const block = (scanner: Scanner): Statement[] => enclosed(scanner, /\{/y, '}');
const control = (before: Statement[], branches: Statement[][], after: Statement[] = []): Statement => ({
  type: 'control',
  before,
  branches,
  after,
});

function conditional(scanner: Scanner): Statement {
  const arms: Arm[] = [];
  do {
    const pos = scanner.skipLines().at;
    const condition = head(scanner);
    arms.push({ condition, typed: scanner.source.slice(pos + 1, scanner.at - 1), body: block(scanner) });
  } while (scanner.takeBelow(/elseif\b/iy));
  return { type: 'if', arms, otherwise: scanner.takeBelow(/else\b/iy) ? block(scanner) : undefined };
}

function loop(scanner: Scanner): Statement {
  scanner.skipLines().expect(/\(/y);
  const variable = variableName(scanner.skipLines().expect(/\$\w+/y));
  scanner.skipLines().expect(/in\b/iy);
  const over = chain(scanner.skipLines());
  scanner.skipLines().expect(/\)/y);
  return { type: 'foreach', variable, over, body: block(scanner) };
}

function attempt(scanner: Scanner): Statement {
  const tried = block(scanner);
  const handlers: Statement[][] = [];
  while (scanner.takeBelow(/catch\b[^{]*/iy)) handlers.push(block(scanner));
  return control(tried, handlers, scanner.takeBelow(/finally\b/iy) ? block(scanner) : []);
}

function choice(scanner: Scanner): Statement {
  while (scanner.skipLines().take(/-\w+/y));
  const before = scanner.char === '(' ? head(scanner) : [];
  if (scanner.skipLines().char !== '{') word(scanner);
  scanner.skipLines().expect(/\{/y);
  const branches: Statement[][] = [];
  while (!scanner.skipLines().take(/\}/y)) {
    if (scanner.take(/;/y)) continue;
    word(scanner);
    branches.push(block(scanner));
  }
  return control(before, branches);
}

/** Parameters count as an assignment of unknown values. */
function parameters(scanner: Scanner): Statement {
  const pos = scanner.skipLines().at;
  const names = bracketed(scanner).match(/\$\w+/g) ?? [];
  const span = { pos, end: scanner.at };
  const operands = names.map((name): Expression => ({ type: 'variable', name: variableName(name), ...span }));
  return { type: 'assignment', target: { type: 'operation', operands, ...span }, builds: false };
}

function definition(scanner: Scanner): Statement {
  const name = variableName(`$${scanner.skipLines().expect(/[^\s({]+/y)}`);
  const declared = scanner.skipLines().char === '(' ? [parameters(scanner)] : [];
  return { type: 'function', name, body: [...declared, ...block(scanner)] };
}

function statement(scanner: Scanner): Statement {
  return scanner.nested(() => {
    while (scanner.skipLines().sees(BEFORE_PARAM)) bracketed(scanner);
    const keyword = scanner
      .take(KEYWORD)
      ?.replace(/^:\w+\s+/, '')
      .toLowerCase();
    switch (keyword) {
      case undefined:
        return chain(scanner);
      case 'if':
        return conditional(scanner);
      case 'foreach':
        return loop(scanner);
      case 'for':
      case 'while':
        return control(head(scanner), [block(scanner)]);
      case 'do': {
        const body = block(scanner);
        scanner.skipLines().expect(/while|until/iy);
        return control([], [body], head(scanner));
      }
      case 'try':
        return attempt(scanner);
      case 'switch':
        return choice(scanner);
      case 'trap':
      case 'begin':
      case 'process':
      case 'end':
        scanner.take(/[^{]*/y);
        return control([], [block(scanner)]);
      case 'param':
        return parameters(scanner);
      case 'function':
      case 'filter':
        return definition(scanner);
      default: {
        const pos = scanner.at;
        const value = endsCommand(scanner) ? undefined : chain(scanner);
        return { type: 'jump', keyword, value, typed: scanner.source.slice(pos, scanner.at).trim() };
      }
    }
  });
}

/** A statement that does not end in a bracket of its own needs a separator after it. */
function isOpenEnded(last: Statement): boolean {
  if (last.type === 'assignment') return last.value !== undefined && isOpenEnded(last.value);
  return last.type === 'pipeline' || last.type === 'chain' || last.type === 'jump';
}

/** An empty `closer` is the end of the script. `read` holds the whole statements even if this throws. */
function statements(scanner: Scanner, closer: string, read: Statement[] = []): Statement[] {
  for (;;) {
    while (scanner.skipLines().take(/;/y));
    if (scanner.char === closer) break;
    const next = statement(scanner);
    if (isOpenEnded(next) && !scanner.skipBlanks().sees(/[\r\n;)}]|$/y)) scanner.fail();
    read.push(next);
  }
  scanner.at += closer.length;
  return read;
}

/**
 * PowerShell runs nothing of a script that has a syntax error, so that gives no statements. A script past a limit, or
 * one that the ledger has cut or masked, gives those before that place.
 */
export function parseScript(source: string): Script {
  if (source.length > MAX_VISITED_CHARS) return { statements: [], whole: false };
  const read: Statement[] = [];
  try {
    return { statements: statements(new Scanner(source, { statement, statements }), '', read), whole: true };
  } catch (error) {
    const isStored = source.endsWith('…') || source.includes(MASK);
    return { statements: error instanceof RangeError || isStored ? read : [], whole: false };
  }
}
