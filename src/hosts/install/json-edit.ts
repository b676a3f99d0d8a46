import type { FormattingOptions, JSONPath, Node } from 'jsonc-parser';
import { InputError } from '../../platform/errors.js';
import { isObject, objectOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import { jsonc } from '../../platform/libraries.cjs';
import { DEFAULT_STYLE, indentOf, joinEditedLists, type Style } from './json-layout.js';
import type { Step } from './receipt.js';

/** What follows a value when only comments are left on its line. */
const TRAILING_COMMENT = /^([ \t]*,)?((?:[ \t]*(?:\/\*(?:(?!\*\/).)*\*\/|\/\/.*))+)[ \t]*(\r?\n)/;

/** Adds `entry` on a new line below the value that ends at `offset`, if a comment follows it. `modify` would part them. */
function belowComment(text: string, offset: number, entry: string, options: FormattingOptions): string | undefined {
  const [tail, comma = '', comment, eol] = TRAILING_COMMENT.exec(text.slice(offset)) ?? [];
  if (!tail) return undefined;
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1))?.[0];
  const head = `${text.slice(0, offset)},${comment}${eol}${indent}`;
  const added = `${head}${entry}${comma}${eol}${text.slice(offset + tail.length)}`;
  return jsonc().applyEdits(added, jsonc().format(added, { offset: head.length, length: entry.length }, options));
}

/** The offset of the comma that follows `node`, past any comments; undefined if none does. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = jsonc().createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Cuts a range out with the spaces on one side of it, or with its whole line if nothing else is on that. */
function cut(text: string, from: number, to: number): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const [left, right] = [before.replace(/[ \t]+$/, ''), after.replace(/^[ \t]+/, '')];
  if (left.endsWith('\n')) return /^\r?\n/.test(right) ? left + right.replace(/^\r?\n/, '') : before + right;
  return /^[\r\n\]}]/.test(right) ? left + after : before + right;
}

/**
 * Removes a list's item or an object's property with one comma, and keeps the comments around it.
 * `modify` drops those comments, and breaks the syntax at the end of `[1,2]` and `{"a":1,}`.
 */
function withoutEntry(text: string, entry: Node, parent: Node): string {
  const { offset, length } = entry;
  const previous = parent.children?.[parent.children.indexOf(entry) - 1];
  const comma = commaAfter(text, entry) ?? (previous && commaAfter(text, previous));
  const bare = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1);
  const from = comma !== undefined && comma < offset ? offset - 1 : offset;
  const rest = cut(bare, from, from + length);
  const inside = parent.offset + 1;
  return rest.slice(0, inside) + rest.slice(inside).replace(/^\s+(?=[\]}])/, '');
}

/** Edits a person's JSON file where it must, keeping its comments, indentation and line ends. `style` decides the rest. */
export class JsonEdit {
  text: string;
  /** What was asked for, and whether the file lacked it. */
  readonly steps: { step: Step; changed: boolean }[] = [];

  constructor(
    text: string | undefined,
    private readonly label: string,
    private readonly style: Style = DEFAULT_STYLE,
  ) {
    parseJsonObject(text ?? '', label);
    this.text = text?.trim() ? text : `{}${style.eol}`;
  }

  get(path: JSONPath): unknown {
    let value: unknown = parseJsonObject(this.text, this.label);
    path.forEach((key, depth) => {
      if (value !== undefined && !isObject(value) && typeof key === 'string')
        this.refuse(path.slice(0, depth), 'an object');
      value = Array.isArray(value) ? value[Number(key)] : objectOf(value)[key];
    });
    return value;
  }

  list(path: JSONPath): unknown[] {
    const value = this.get(path) ?? [];
    return Array.isArray(value) ? value : this.refuse(path, 'a list');
  }

  /** Undefined removes the value. */
  set(path: JSONPath, value: unknown): void {
    const previous = this.get(path);
    const changed = JSON.stringify(previous) !== JSON.stringify(value);
    this.note({ kind: 'set', path, previous: changed ? previous : undefined }, changed);
    if (!changed) return;
    if (value === undefined) this.remove(path, previous);
    else this.apply(path, value, false);
  }

  /** Adds to a list, unless an equal item is there. */
  include(path: JSONPath, item: unknown): void {
    const items = this.list(path);
    const changed = !items.some((held) => JSON.stringify(held) === JSON.stringify(item));
    this.note({ kind: 'include', path, item }, changed);
    if (!changed) return;
    if (items.length === 0) this.apply(path, [item], false);
    else this.apply([...path, items.length], item, true);
  }

  /** Handlers are found again by their command, wherever people have moved them. */
  private note(step: Extract<Step, { path: JSONPath }>, changed: boolean): void {
    this.steps.push({ step: step.path[0] === 'hooks' ? { kind: 'hooks' } : step, changed });
  }

  private remove(path: JSONPath, expected: unknown): void {
    const root = jsonc().parseTree(this.text);
    const node = root && jsonc().findNodeAtLocation(root, path);
    const entry = node?.parent?.type === 'property' ? node.parent : node;
    const isExpected = node && JSON.stringify(jsonc().getNodeValue(node)) === JSON.stringify(expected);
    if (!isExpected || !entry?.parent) this.refuseRepeatedKey(path);
    this.text = withoutEntry(this.text, entry, entry.parent);
  }

  private apply(path: JSONPath, value: unknown, isArrayInsertion: boolean): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? indentOf(this.style);
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
    const { text } = this;
    const [bare] = jsonc().modify(text, path, value, { isArrayInsertion });
    const appends = bare?.content.startsWith(',');
    const edited =
      (bare && appends ? belowComment(text, bare.offset, bare.content.slice(1), formattingOptions) : undefined) ??
      jsonc().applyEdits(text, jsonc().modify(text, path, value, { formattingOptions, isArrayInsertion }));
    this.text = joinEditedLists(text, edited, this.style);
    if (JSON.stringify(this.get(path)) !== JSON.stringify(value)) this.refuseRepeatedKey(path);
  }

  /** Of two equal keys an edit finds the first, while readers take the last. */
  private refuseRepeatedKey(path: JSONPath): never {
    throw new InputError(`${this.label}: a key of "${path.join('.')}" is there twice; keep one`);
  }

  private refuse(path: JSONPath, expected: string): never {
    throw new InputError(`${this.label}: "${path.join('.')}" must be ${expected}`);
  }
}
