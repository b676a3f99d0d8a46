/** Roo Code's tools, and the text in which they report. */

import { editsOfPatch } from '../../analysis/patch.js';
import type { Action, ToolCall, ToolResult } from '../../engine/signal.js';
import {
  arrayOf,
  isObject,
  type JsonObject,
  jsonLength,
  numberOf,
  objectOf,
  parseOrUndefined,
  stringOf,
  stringsOf,
  textOf,
} from '../../platform/json.js';
import { mcpActionOf } from '../mcp-files.js';
import { replacementIn, replacing, writingWhole } from '../shared-tools.js';
import { isOurQuestion } from './dialect.js';
import type { RooTask, RooToolUse } from './types.js';

const DIFF_BLOCK =
  /^<<<<<<< SEARCH>?\n(?:(?::\w+_line:.*\n)+-------\n)?([\s\S]*?)^=======\n([\s\S]*?)^>>>>>>> REPLACE/gm;
const PROSE_FAILURE = /^(Error\b|Missing value for|Command failed to execute|File: .*\nError: )/;
const EXIT =
  /^Command executed in .*?'\. (?:Command execution was not successful.*\n)?(.*)\n(?:Output:\n|\n.*\n\nPreview:\n)?/;

export function argumentsOf(block: RooToolUse): JsonObject {
  return isObject(block.nativeArgs) ? block.nativeArgs : objectOf(block.params);
}

/** What the person typed in the latest message. After a completion, it comes as that call's result. */
export function promptOf(task: RooTask): string | undefined {
  // It is left out of `RooTask`, so that a fork which makes it private still compiles.
  const { apiConversationHistory } = objectOf(task);
  const { content } = objectOf(arrayOf(apiConversationHistory).findLast((one) => objectOf(one).role === 'user'));
  return [content]
    .flat()
    .flatMap((block) => objectOf(block).content ?? block)
    .map((block) => /^\s*<user_message>([\s\S]*?)<\/user_message>/.exec(textOf(block))?.[1])
    .findLast(Boolean);
}

const ENTITIES: Readonly<Record<string, string>> = {
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  '#39': "'",
  '#91': '[',
  '#93': ']',
  lsqb: '[',
  rsqb: ']',
  amp: '&',
};

/** Roo does this to a command before it runs it, so `&gt;` redirects. */
function unescaped(command: string): string {
  return command.replace(
    /&(lt|gt|quot|apos|#39|#9[13]|[lr]sqb|amp);/g,
    (entity, name: string) => ENTITIES[name] ?? entity,
  );
}

const mcpInputOf = (input: unknown): JsonObject =>
  objectOf(typeof input === 'string' ? parseOrUndefined(input) : input);

function selecting(input: unknown): Action {
  const id = mcpInputOf(input).intent_id;
  return { kind: 'select-intent', intent: stringOf(id) ?? String(numberOf(id) ?? '') };
}

function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case 'read_file':
      return { kind: 'read', paths: stringsOf([input, ...arrayOf(input.files)].map((one) => objectOf(one).path)) };
    case 'search_files':
    case 'codebase_search':
    case 'list_files':
      return { kind: 'search', paths: stringsOf(input.path), query: stringOf(input.regex ?? input.query) };
    case 'execute_command':
      return { kind: 'shell', command: unescaped(textOf(input.command)), dir: stringOf(input.cwd) };
    case 'write_to_file':
    case 'write_file':
    case 'generate_image':
      return writingWhole(stringsOf(input.path), input.content);
    case 'apply_diff': {
      const blocks = [...textOf(input.diff).matchAll(DIFF_BLOCK)].map(([, from = '', to = '']) => ({ from, to }));
      return replacing(stringsOf(input.path), blocks);
    }
    case 'edit':
    case 'edit_file':
    case 'search_replace':
    case 'search_and_replace':
      // With nothing to look for, `edit_file` creates the file.
      if (tool === 'edit_file' && input.old_string === '')
        return writingWhole(stringsOf(input.file_path), input.new_string);
      return replacing(stringsOf(input.file_path), [replacementIn(input)]);
    case 'apply_patch':
      return { kind: 'write', edits: editsOfPatch(textOf(input.patch)) };
    case 'new_task':
      return { kind: 'delegate', prompt: textOf(input.message) };
    case 'ask_followup_question':
      return { kind: isOurQuestion(textOf(input.question)) ? 'ask' : 'other' };
    case 'select_active_intent':
      return selecting(input);
    case 'use_mcp_tool': {
      const ours = input.server_name === 'orch' && input.tool_name === 'select_active_intent';
      return ours
        ? selecting(input.arguments)
        : mcpActionOf(textOf(input.tool_name), mcpInputOf(input.arguments), /^$/);
    }
    default:
      return { kind: 'other' };
  }
}

export function callOf(id: string, tool: string, input: JsonObject): ToolCall {
  return { id, tool, action: actionOf(tool, input), inputChars: jsonLength(input) };
}

/** The status is read from the heading alone, since a command may print "Exit code" too. */
function shellResultOf(text: string): Omit<ToolResult, 'chars'> {
  if (text.startsWith('Command is still running')) return { status: 'unfinished', output: text };
  const [heading = '', status = ''] =
    EXIT.exec(text) ?? /^(?:.*\n)??.*?(Exit code: .*)\n(?:Output:\n)?/.exec(text) ?? [];
  const output = text.slice(heading.length);
  if (status.startsWith('Process terminated')) return { status: 'unfinished', output };
  const exitCode = numberOf(/^Exit code: (-?\d{1,10})\b/.exec(status)?.[1]);
  return { status: exitCode ? 'failed' : 'ok', output, exitCode };
}

function troubleIn({ action }: ToolCall, text: string): ToolResult['status'] | undefined {
  const status = /^\{"status":"(error|denied)"/.exec(text)?.[1];
  if (status === 'denied' || /^(Changes were|Delete operation was) rejected by/.test(text)) return 'rejected';
  if (action.kind === 'read' && /^File: .*\nStatus: Denied by user/.test(text)) return 'rejected';
  // A success lists the file's problems, in JSON.
  const explained = action.kind === 'write' && !text.includes('"operation":') && text.includes('<error_details>');
  return status || explained || PROSE_FAILURE.test(text) ? 'failed' : undefined;
}

/** What a tool's own text says of its call. */
export function resultOf(call: ToolCall, text: string): ToolResult {
  const chars = text.length;
  const trouble = troubleIn(call, text);
  if (trouble) return { status: trouble, chars };
  switch (call.action.kind) {
    case 'shell':
      return { ...shellResultOf(text), chars };
    case 'delegate':
      return { status: 'unfinished', chars, subagent: /^Delegated to child task (\S+)/.exec(text)?.[1] };
    case 'ask':
      return { status: 'ok', chars, answer: text.replace(/<\/?(user_message|answer)>/g, '') };
    default:
      return { status: 'ok', chars };
  }
}
