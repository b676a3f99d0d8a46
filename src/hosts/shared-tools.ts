/** Tools whose input is the same in every host: those of MCP servers, and the question with a header. */

import type { Action, Replacement } from '../engine/signal.js';
import { QUESTION_HEADER } from '../engine/signal.js';
import { arrayOf, type JsonObject, numberOf, objectOf, stringOf, stringsOf, textOf } from '../platform/json.js';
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

/**
 * The file tools of MCP servers, as far as their names tell: `write_file`, `edit_file`, `move_file` and their like.
 * `server` matches what the host puts before such a name.
 */
export function mcpActionOf(tool: string, input: JsonObject, server: RegExp): Action {
  const match = /(write|create|edit|move|delete)_(?:text_)?file$/.exec(tool);
  // With a repository or an owner named, the file is on a forge and not here.
  if (!match || !server.test(tool.slice(0, match.index)) || input.repo || input.owner) return { kind: 'other' };
  // To any tool but a move, `source` is the file's text.
  const moved = match[1] === 'move' ? [input.source, input.destination] : [];
  const paths = stringsOf(input.path, input.file_path, input.relative_path, ...moved);
  if (match[1] === 'write' || match[1] === 'create') {
    return writingWhole(paths, input.content ?? input.text ?? input.source);
  }
  const replacements = input.dryRun === true ? [] : [input, ...arrayOf(input.edits)].map(replacementIn);
  return { kind: 'write', edits: paths.map((path) => ({ path, mode: 'modify', replacements })) };
}
