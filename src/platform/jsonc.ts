import type { ParseError } from 'jsonc-parser';
import { InputError } from './errors.js';
import { isObject, type JsonObject } from './json.js';
import { mistakeOf } from './json-mistakes.js';
import { jsonc } from './libraries.cjs';
import { splitLines } from './text.js';

/** The later of two like keys would silently win, as after a merge that kept both sides. */
export function refuseRepeatedKeys(text: string, label: string): void {
  const open: Set<string>[] = [];
  jsonc().visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line): void {
      if (open.at(-1)?.has(key)) throw new InputError(`${label}:${line + 1}: "${key}" is given twice; keep one`);
      open.at(-1)?.add(key);
    },
  });
}

/** Reads a JSON object that a person may have edited: comments, trailing commas and an empty file are fine. */
export function parseJsonObject(text: string, label: string): JsonObject {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = jsonc().parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new InputError(`${label}: is nested too deeply`);
  }
  const [error] = errors;
  if (error) {
    const { offset, cause } = mistakeOf(text, error);
    throw new InputError(`${label}:${splitLines(text.slice(0, offset)).length}: ${cause}`);
  }
  if (value !== undefined && !isObject(value)) throw new InputError(`${label}: must hold a JSON object`);
  return value ?? {};
}
