/** Codex's tools, under the names that its hooks give them. It has no tool to read or search: the shell does both. */

import { editsOfPatch } from '../../analysis/patch.js';
import type { Action, ToolCall, ToolResult } from '../../engine/signal.js';
import {
  type JsonObject,
  jsonLength,
  numberOf,
  objectOf,
  parseOrUndefined,
  stringOf,
  textOf,
} from '../../platform/json.js';
import { mcpActionOf } from '../mcp-files.js';
import { selectionIn } from '../shared-tools.js';
import { syntaxOfShell } from '../shell-syntax.js';

export const SHELL = 'Bash';
export const PATCH = 'apply_patch';
export const SPAWN = 'spawn_agent';

function actionOf(tool: string, input: JsonObject): Action {
  if (tool === SHELL) {
    const syntax = syntaxOfShell(textOf(input.shell));
    return { kind: 'shell', command: textOf(input.command), dir: stringOf(input.workdir), syntax };
  }
  if (tool === PATCH) return { kind: 'write', edits: editsOfPatch(textOf(input.command)) };
  if (tool === 'mcp__orch__select_active_intent') return selectionIn(input);
  // A tool's namespace is joined to its name with nothing between, and differs by model.
  if (tool.endsWith(SPAWN) && !tool.startsWith('mcp__')) return { kind: 'delegate', prompt: textOf(input.message) };
  // A name that another tool shares gets a hash at its end.
  return mcpActionOf(tool.replace(/_[0-9a-f]{12}$/, ''), input, /^mcp__.+__$/);
}

export function callOf(id: string, tool: string, input: unknown): ToolCall {
  return { id, tool, action: actionOf(tool, objectOf(input)), inputChars: jsonLength(input) };
}

/** What the person typed. The editor extension and the app put their own context above it, and then this heading. */
export function typedIn(message: unknown): string {
  const text = Array.isArray(message) ? message.map(textOf).join('\n') : textOf(message);
  return text.split(/^## My request(?: for \w+)?:/m).at(-1) ?? '';
}

/** With no exit code, nothing says that the command failed, and only its output can show a check's outcome. */
export function shellResult(output: string, exitCode: number | undefined): ToolResult {
  return { status: exitCode ? 'failed' : 'ok', chars: output.length, output, exitCode };
}

function durationOf({ duration }: JsonObject): number | undefined {
  const { secs, nanos } = objectOf(duration);
  return typeof secs === 'number' ? secs * 1000 + (numberOf(nanos) ?? 0) / 1e6 : undefined;
}

/** `response` is what the model got. `item` is the rollout's record of the call, which may be empty. */
export function resultOf({ action }: ToolCall, response: unknown, item: JsonObject): ToolResult {
  const fields = objectOf(response);
  const text = textOf(response) || textOf(fields.content);
  switch (action.kind) {
    case 'shell': {
      // The response of a slow command holds only its last chunk of output.
      const result = shellResult(stringOf(item.aggregated_output) ?? text, numberOf(item.exit_code));
      return { ...result, chars: text.length || result.chars, durationMs: durationOf(item) };
    }
    case 'write':
      return { status: /^Exit code: -?[1-9]/.test(text) ? 'failed' : 'ok', chars: text.length };
    case 'delegate': {
      const spawned = objectOf(parseOrUndefined(text));
      const subagent = stringOf(spawned.agent_id) ?? stringOf(item.agent_thread_id);
      return { status: subagent || spawned.task_name ? 'unfinished' : 'failed', chars: text.length, subagent };
    }
    default:
      return { status: fields.isError === true ? 'failed' : 'ok', chars: text.length || jsonLength(response) };
  }
}
