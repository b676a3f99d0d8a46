/** The tools of OpenCode and Kilo. */

import { editsOfPatch } from '../../analysis/patch.js';
import type { Action, ToolCall, ToolResult } from '../../engine/signal.js';
import {
  arrayOf,
  type JsonObject,
  jsonLength,
  numberOf,
  objectOf,
  stringOf,
  stringsOf,
  textOf,
} from '../../platform/json.js';
import { mcpActionOf } from '../mcp-files.js';
import { isOurQuestion, replacementIn, replacing, selectionIn, writingWhole } from '../shared-tools.js';

function actionOf(tool: string, args: JsonObject): Action {
  const paths = stringsOf(args.filePath);
  switch (tool) {
    case 'read':
      return { kind: 'read', paths };
    case 'grep':
      return { kind: 'search', paths: stringsOf(args.path), query: stringOf(args.pattern) };
    case 'glob':
    case 'list':
      return { kind: 'search', paths: stringsOf(args.path) };
    case 'write':
      return writingWhole(paths, args.content);
    case 'edit':
      // With nothing to look for, the tool writes the whole file.
      return args.oldString === '' ? writingWhole(paths, args.newString) : replacing(paths, [replacementIn(args)]);
    case 'apply_patch':
      return { kind: 'write', edits: editsOfPatch(textOf(args.patchText)) };
    case 'bash':
      return { kind: 'shell', command: stringOf(args.command) ?? '', dir: stringOf(args.workdir) };
    case 'task':
      return { kind: 'delegate', prompt: stringOf(args.prompt) ?? '' };
    case 'question':
      return { kind: arrayOf(args.questions).some(isOurQuestion) ? 'ask' : 'other' };
    case 'orch_select_active_intent':
      return selectionIn(args);
    default:
      return mcpActionOf(tool, args, /_$/);
  }
}

export function callOf(id: string, tool: string, args: unknown): ToolCall {
  return { id, tool, action: actionOf(tool, objectOf(args)), inputChars: jsonLength(args) };
}

/** `output` is `{ output, metadata }`, or `{ content }` from an MCP tool. */
export function resultOf({ action }: ToolCall, args: unknown, output: JsonObject): ToolResult {
  const text = textOf(output.output ?? output.content);
  const metadata = objectOf(output.metadata);
  const chars = text.length;
  switch (action.kind) {
    case 'shell': {
      // A command that timed out or was stopped has no status.
      const exitCode = numberOf(metadata.exit);
      const status = exitCode === undefined ? 'unfinished' : exitCode === 0 ? 'ok' : 'failed';
      return { status, chars, output: text, exitCode };
    }
    case 'delegate': {
      const state = /^<task id="[^"]*" state="(\w+)"/.exec(text)?.[1];
      const status = state === 'running' ? 'unfinished' : state === 'error' ? 'failed' : 'ok';
      return { status, chars, subagent: stringOf(metadata.sessionId) };
    }
    case 'ask': {
      const ours = arrayOf(objectOf(args).questions).findIndex(isOurQuestion);
      return { status: 'ok', chars, answer: stringsOf(arrayOf(metadata.answers)[ours])[0] };
    }
    default:
      return { status: output.isError === true ? 'failed' : 'ok', chars };
  }
}

/** `state` is that of a tool part whose status is `error`: the only word of a call that threw or was refused. */
export function failureOf(state: JsonObject): ToolResult {
  const error = textOf(state.error);
  const metadata = objectOf(state.metadata);
  const refused = /^(Error: )?The user (rejected permission|has specified a rule|dismissed this question)/.test(error);
  const stopped = metadata.interrupted === true || error === 'Tool execution aborted';
  return {
    status: refused ? 'rejected' : stopped ? 'unfinished' : 'failed',
    chars: error.length,
    subagent: stringOf(metadata.sessionId),
  };
}
