/** Copilot CLI's tools. A model gets either `create`, `edit` and `grep`, or `apply_patch` and `rg`. */
import { editsOfPatch } from '../../analysis/patch.js';
import type { Action, ToolCall, ToolResult } from '../../engine/signal.js';
import { isObject, jsonLength, objectOf, parseOrUndefined, stringOf, stringsOf, textOf } from '../../platform/json.js';
import { mcpActionOf } from '../mcp-files.js';
import { replacing, selectionIn, writingWhole } from '../shared-tools.js';
import { ASK_TOOL, answerIn, asksOurQuestion } from './question.js';
import { shellResultOf } from './shell.js';

export const DELEGATE_TOOL = 'task';

/** Earlier clients send arguments as JSON text. A patch is plain text. */
export function argumentsOf(toolArgs: unknown): unknown {
  const parsed = typeof toolArgs === 'string' ? parseOrUndefined(toolArgs) : undefined;
  return isObject(parsed) ? parsed : toolArgs;
}

function actionOf(tool: string, args: unknown): Action {
  const input = objectOf(args);
  const paths = stringsOf(input.path, input.paths);
  switch (tool) {
    case 'view':
      return { kind: 'read', paths };
    case 'grep':
    case 'rg':
      return { kind: 'search', paths, query: stringOf(input.pattern) };
    case 'glob':
      return { kind: 'search', paths };
    case 'create':
      return writingWhole(paths, input.file_text);
    case 'edit':
      return replacing(paths, [{ from: textOf(input.old_str), to: textOf(input.new_str), all: false }]);
    case 'apply_patch':
      return { kind: 'write', edits: editsOfPatch(stringsOf(args, input.input, input.patch)[0] ?? '') };
    case 'bash':
      return { kind: 'shell', command: textOf(input.command) };
    case 'powershell':
      return { kind: 'shell', command: textOf(input.command), syntax: 'powershell' };
    case DELEGATE_TOOL:
      return { kind: 'delegate', prompt: textOf(input.prompt) };
    case ASK_TOOL:
      return { kind: asksOurQuestion(input) ? 'ask' : 'other' };
    case 'orch-select_active_intent':
      return selectionIn(input);
    default:
      return mcpActionOf(tool, input, /^.+_$/);
  }
}

export function callOf(id: string, tool: string, args: unknown): ToolCall {
  return { id, tool, action: actionOf(tool, args), inputChars: jsonLength(args) };
}

/** `text` is what the model gets back. A command that exits non-zero is a success to the client. */
export function successOf({ action }: ToolCall, text: string): ToolResult {
  const result: ToolResult = { status: 'ok', chars: text.length };
  switch (action.kind) {
    case 'shell':
      return shellResultOf(text);
    case 'delegate': {
      const subagent = /^Agent started in background with agent_id: ([\w-]+)/.exec(text)?.[1];
      return subagent ? { ...result, status: 'unfinished', subagent } : result;
    }
    case 'ask':
      return { ...result, answer: answerIn(text) };
    default:
      return result;
  }
}
