import { applyEdits, type FormattingOptions, format, type JSONPath, modify } from 'jsonc-parser';
import { InputError } from '../../platform/errors.js';
import { isObject, objectOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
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
  return applyEdits(added, format(added, { offset: head.length, length: entry.length }, options));
}

/** Edits a person's JSON file where it must, keeping its comments, indentation and line ends. */
export class JsonEdit {
  text: string;
  /** What was asked for, and whether the file lacked it. */
  readonly steps: { step: Step; changed: boolean }[] = [];

  constructor(
    text: string | undefined,
    private readonly label: string,
  ) {
    parseJsonObject(text ?? '', label);
    this.text = text?.trim() ? text : '{}\n';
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
    if (changed) this.apply(path, value, false);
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

  private apply(path: JSONPath, value: unknown, isArrayInsertion: boolean): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
    const { text } = this;
    const [bare] = modify(text, path, value, { isArrayInsertion });
    const appends = bare?.content.startsWith(',');
    this.text =
      (bare && appends ? belowComment(text, bare.offset, bare.content.slice(1), formattingOptions) : undefined) ??
      applyEdits(text, modify(text, path, value, { formattingOptions, isArrayInsertion }));
    // Of two equal keys the first is edited, while readers take the last.
    if (value !== undefined && JSON.stringify(this.get(path)) !== JSON.stringify(value)) {
      throw new InputError(`${this.label}: a key of "${path.join('.')}" is there twice; keep one`);
    }
  }

  private refuse(path: JSONPath, expected: string): never {
    throw new InputError(`${this.label}: "${path.join('.')}" must be ${expected}`);
  }
}
