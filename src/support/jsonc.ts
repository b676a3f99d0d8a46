import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { InputError } from './errors.js';
import { isObject, type JsonObject } from './json.js';
import { splitLines } from './text.js';

/** Reads a JSON object that a person may have edited: comments, trailing commas and an empty file are fine. */
export function parseJsonObject(text: string, label: string): JsonObject {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new InputError(`${label}: is nested too deeply`);
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new InputError(`${label}:${splitLines(text.slice(0, error.offset)).length}: ${cause.toLowerCase()}`);
  }
  if (value !== undefined && !isObject(value)) throw new InputError(`${label}: must hold a JSON object`);
  return value ?? {};
}
