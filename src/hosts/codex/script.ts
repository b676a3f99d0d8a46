/** Newer models call tools from JavaScript. Older rollouts keep only that script, so its literal arguments are read. */
import { type JsonObject, parseOrUndefined, stringOf } from '../../platform/json.js';

const MAX_CALLS = 64;
const MAX_ARGUMENT_CHARS = 64 * 1024;
const FIELD = /\b(cmd|workdir|session_id)["']?\s*:\s*(\d+|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)(?=\s*[,}])/g;

function valueOfLiteral(literal: string): string | undefined {
  if (literal.startsWith('"')) return stringOf(parseOrUndefined(literal));
  if (/^\d/.test(literal)) return literal;
  if (literal.startsWith('`') && literal.includes('${')) return undefined;
  return literal.slice(1, -1).replace(/\\(.)/g, (_, char: string) => ({ n: '\n', t: '\t' })[char] ?? char);
}

/** The tool calls in a script, in the order written. An argument that the script computes is absent. */
export function callsInScript(script: string): { name: string; input: JsonObject }[] {
  const starts = [...script.matchAll(/\btools\.(\w+)\(/g)];
  return starts.slice(0, MAX_CALLS).map(({ 1: name = '', index }, position) => {
    const text = script.slice(index, starts[position + 1]?.index).slice(0, MAX_ARGUMENT_CHARS);
    const input: JsonObject = {};
    for (const [, key = '', literal = ''] of text.matchAll(FIELD)) input[key] ??= valueOfLiteral(literal);
    return { name, input };
  });
}
