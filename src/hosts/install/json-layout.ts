/** Lays JSON out as Prettier and Biome do. Both keep an object that is spread over lines, so only lists need care. */
import type { Node } from 'jsonc-parser';
import { jsonc } from '../../platform/libraries.cjs';

export interface Style {
  useTabs: boolean;
  /** The columns of one level of indentation. */
  tabWidth: number;
  lineWidth: number;
  eol: '\n' | '\r\n';
  /** Whether statements of JavaScript end in one. Prettier enforces that even where it is told to ignore them. */
  semicolons: boolean;
}

export const DEFAULT_STYLE: Style = { useTabs: false, tabWidth: 2, lineWidth: 80, eol: '\n', semicolons: true };

export const indentOf = ({ useTabs, tabWidth }: Style): string => (useTabs ? '\t' : ' '.repeat(tabWidth));

/** The lists that hold only strings, numbers and the like. */
function plainLists(node: Node): Node[] {
  const children = node.children ?? [];
  const isPlain = node.type === 'array' && children.length > 0 && children.every((child) => !child.children);
  return isPlain ? [node] : children.flatMap(plainLists);
}

/** Puts each list that overlaps `from` to `to` on one line, if it fits there and holds no comment. */
export function joinShortLists(text: string, style: Style, from: number = 0, to: number = text.length): string {
  const root = jsonc().parseTree(text);
  const lists = (root ? plainLists(root) : []).filter(({ offset, length }) => offset < to && offset + length > from);
  return lists.reduceRight((held, { offset, length, children = [] }) => {
    const joined = `[${children.map((item) => text.slice(item.offset, item.offset + item.length)).join(', ')}]`;
    const end = offset + length;
    const hasOnlyItems = text.slice(offset, end).replace(/\s/g, '') === joined.replace(/\s/g, '');
    const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset) + joined + (text[end] === ',' ? ',' : '');
    const fits = line.replaceAll('\t', ' '.repeat(style.tabWidth)).length <= style.lineWidth;
    return hasOnlyItems && fits ? held.slice(0, offset) + joined + held.slice(end) : held;
  }, text);
}

/** The same for the part of `after` that differs from `before`. */
export function joinEditedLists(before: string, after: string, style: Style): string {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return joinShortLists(after, style, head, after.length - tail);
}

export function printJsonFile(value: unknown, style: Style): string {
  return `${joinShortLists(JSON.stringify(value, null, indentOf(style)), style)}\n`.replaceAll('\n', style.eol);
}
