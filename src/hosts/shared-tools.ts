/** Tools whose input is the same in every host: those of MCP servers, and the question with a header. */

import type { Action } from '../engine/signal.js';
import { QUESTION_HEADER } from '../engine/signal.js';
import { type JsonObject, numberOf, objectOf, stringOf, stringsOf } from '../platform/json.js';

export function isOurQuestion(question: unknown): boolean {
  return stringOf(objectOf(question).header)?.trim().toLowerCase() === QUESTION_HEADER;
}

export function selectionIn(input: JsonObject): Action {
  return { kind: 'select-intent', intent: stringOf(input.intent_id) ?? String(numberOf(input.intent_id)) };
}

/**
 * The file tools of MCP servers, as far as their names tell: `write_file`, `edit_file`, `move_file` and their like.
 * `server` matches what the host puts before such a name.
 */
export function mcpActionOf(tool: string, input: JsonObject, server: RegExp): Action {
  const match = /(write|create|edit|move|delete)_(?:text_)?file$/.exec(tool);
  // With a repository or an owner named, the file is on a forge and not here.
  if (!match || !server.test(tool.slice(0, match.index)) || input.repo || input.owner) return { kind: 'other' };
  const mode = match[1] === 'write' || match[1] === 'create' ? 'replace' : 'modify';
  // To any tool but a move, `source` is the file's text.
  const moved = match[1] === 'move' ? [input.source, input.destination] : [];
  const paths = stringsOf(input.path, input.file_path, input.relative_path, ...moved);
  return { kind: 'write', edits: paths.map((path) => ({ path, mode })) };
}
