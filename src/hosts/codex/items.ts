/** The `item_completed` rows of newer rollouts. They hold each call of a script, under the id that the hooks saw. */

import { editsOfPatch } from '../../analysis/patch.js';
import type { FileEdit, HostEvent, ToolCall, ToolResult } from '../../engine/signal.js';
import { arrayOf, type JsonObject, jsonLength, objectOf, stringOf, stringsOf, textOf } from '../../platform/json.js';
import { callOf, PATCH, resultOf, SHELL } from './tools.js';

/** A command is given as a line for `shell`, or as the arguments of a shell or of a program. */
export function commandOf(command: unknown, shell?: string): { command: string; shell?: string } {
  if (typeof command === 'string') return { command, shell };
  const words = stringsOf(arrayOf(command));
  if (/^-(l?c|Command)$/.test(words.at(-2) ?? '')) return { command: words.at(-1) ?? '', shell: words[0] };
  const quoted = words.map((word) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return { command: quoted.join(' ') };
}

/** The rollout may come from another system, so the URL is not read by this one's rules. */
function folderOf(cwd: string | undefined): string | undefined {
  if (!cwd?.startsWith('file://')) return cwd;
  const path = cwd.slice('file://'.length).replace(/^\/(?=[A-Za-z]:)/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function editsOf(path: string, change: JsonObject): FileEdit[] {
  if (change.type !== 'update') return [{ path, mode: change.type === 'delete' ? 'remove' : 'replace' }];
  const move = stringOf(change.move_path) ? `*** Move to: ${change.move_path}\n` : '';
  return editsOfPatch(`*** Update File: ${path}\n${move}${textOf(change.unified_diff)}`);
}

function whole(call: ToolCall, result: ToolResult, { status }: JsonObject): HostEvent[] {
  const ending = status === 'declined' ? 'rejected' : status === 'failed' ? 'failed' : result.status;
  return [
    { kind: 'pre', call },
    { kind: 'post', call, result: { ...result, status: ending } },
  ];
}

/** A patch, from its `changes` and `status`. */
export function heardOfChange(id: string, item: JsonObject): HostEvent[] {
  const edits = Object.entries(objectOf(item.changes)).flatMap(([path, change]) => editsOf(path, objectOf(change)));
  const call: ToolCall = { id, tool: PATCH, action: { kind: 'write', edits }, inputChars: jsonLength(item.changes) };
  return whole(call, { status: 'ok', chars: textOf(item.stdout).length }, item);
}

export function heardOfItem(item: JsonObject): HostEvent[] {
  const id = stringOf(item.id);
  if (!id) return [];
  switch (item.type) {
    case 'CommandExecution': {
      const call = callOf(id, SHELL, { ...commandOf(item.command), workdir: folderOf(stringOf(item.cwd)) });
      // The person's own `!command` is no call of the agent's.
      return item.source === 'user_shell' ? [] : whole(call, resultOf(call, '', item), item);
    }
    case 'FileChange':
      return heardOfChange(id, item);
    case 'McpToolCall': {
      const call = callOf(id, `mcp__${item.server}__${item.tool}`, item.arguments);
      return whole(call, resultOf(call, item.result, item), item);
    }
    default:
      return [];
  }
}
