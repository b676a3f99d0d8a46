import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { InputError } from '../support/errors.js';
import { isObject, objectOf } from '../support/json.js';
import { parseJsonObject } from '../support/jsonc.js';

/** Edits a person's JSON file where it must, keeping its comments, indentation and line ends. */
export class JsonEdit {
  text: string;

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
    if (JSON.stringify(this.get(path)) !== JSON.stringify(value)) this.apply(path, value, false);
  }

  /** Adds to a list, unless an equal item is there. */
  include(path: JSONPath, item: unknown): void {
    const items = this.list(path);
    if (items.some((held) => JSON.stringify(held) === JSON.stringify(item))) return;
    if (items.length === 0) this.set(path, [item]);
    else this.apply([...path, items.length], item, true);
  }

  private apply(path: JSONPath, value: unknown, isArrayInsertion: boolean): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
    this.text = applyEdits(this.text, modify(this.text, path, value, { formattingOptions, isArrayInsertion }));
  }

  private refuse(path: JSONPath, expected: string): never {
    throw new InputError(`${this.label}: "${path.join('.')}" must be ${expected}`);
  }
}
