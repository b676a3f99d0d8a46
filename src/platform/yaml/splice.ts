/** Changes to YAML text, made in place so that people's comments and layout stay. */
import { yaml } from '../libraries.cjs';
import type { Node } from './tree.js';

const CLOSER = /^(\s|#.*(?=[\r\n]))*[\]}]/;

const eolOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
export const splice = (text: string, from: number, to: number, put: string): string =>
  text.slice(0, from) + put.replaceAll('\n', eolOf(text)) + text.slice(to);
export const lineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
export const indentAt = (text: string, offset: number): string => ' '.repeat(offset - lineStart(text, offset));

export function lineEnd(text: string, offset: number): number {
  const length = text.slice(offset).search(/\r?\n/);
  if (length === 0 && text[offset - 1] === '\r') return offset - 1;
  return length < 0 ? text.length : offset + length;
}

/** The end of a block's last line, past the bracket that closes a flow collection at its end. */
export function blockEnd(text: string, node: Node): number {
  let end = lineEnd(text, Math.max(node.start, node.end - 1));
  for (let closer = CLOSER.exec(text.slice(end)); closer; closer = CLOSER.exec(text.slice(end))) {
    end = lineEnd(text, end + closer[0].length);
  }
  return end;
}

/** A value in block style, on lines of its own. */
export function block(value: unknown, indent: string): string {
  return `\n${yaml().dump(value, { lineWidth: -1 }).trimEnd().replace(/^/gm, indent)}`;
}
