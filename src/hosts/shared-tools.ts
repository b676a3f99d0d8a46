/** Tools whose input is much the same in every host: edits, our MCP tools, and the question with a header. */

import type { Action, Replacement } from '../engine/signal.js';
import { QUESTION_HEADER } from '../engine/signal.js';
import { type JsonObject, numberOf, objectOf, stringOf, textOf } from '../platform/json.js';
import { sumOf } from '../platform/lists.js';

export function isOurQuestion(question: unknown): boolean {
  return stringOf(objectOf(question).header)?.trim().toLowerCase() === QUESTION_HEADER;
}

export function selectionIn(input: JsonObject): Action {
  return { kind: 'select-intent', intent: stringOf(input.intent_id) ?? String(numberOf(input.intent_id)) };
}

/** A tool that writes whole files. */
export function writingWhole(paths: readonly string[], content: unknown): Action {
  return { kind: 'write', edits: paths.map((path) => ({ path, mode: 'replace', content: stringOf(content) })) };
}

/** The old and the new text of an edit, under any of the names that tools give them. */
export function replacementIn(edit: unknown): Replacement {
  const fields = objectOf(edit);
  const flags = [fields.replace_all, fields.replaceAll, fields.allow_multiple];
  return {
    from: textOf(fields.old_string ?? fields.oldString ?? fields.oldText),
    to: textOf(fields.new_string ?? fields.newString ?? fields.newText),
    all: flags.includes(true) || (numberOf(fields.expected_replacements) ?? 1) > 1,
  };
}

/** A tool that replaces parts of files. */
export function replacing(paths: readonly string[], replacements: Replacement[]): Action {
  const growth = replacements.length > 0 ? sumOf(replacements, ({ from, to }) => to.length - from.length) : undefined;
  return { kind: 'write', edits: paths.map((path) => ({ path, mode: 'modify', growth, replacements })) };
}
