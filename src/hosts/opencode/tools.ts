/** The tools of OpenCode and Kilo. OpenCode 2 has new names for three of them, and says `path` for `filePath`. */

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
import { unique } from '../../platform/lists.js';
import { mcpActionOf } from '../mcp-files.js';
import { isOurQuestion, replacementIn, replacing, selectionIn, writingWhole } from '../shared-tools.js';
import { syntaxOfShell } from '../shell-syntax.js';

function actionOf(tool: string, args: JsonObject, shell: string): Action {
  const paths = unique(stringsOf(args.filePath, args.path));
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
    case 'patch':
      return { kind: 'write', edits: editsOfPatch(textOf(args.patchText)) };
    case 'bash':
    case 'shell':
      return {
        kind: 'shell',
        command: stringOf(args.command) ?? '',
        dir: stringOf(args.workdir),
        syntax: syntaxOfShell(shell),
      };
    case 'task':
    case 'subagent':
      return { kind: 'delegate', prompt: stringOf(args.prompt) ?? '' };
    case 'question':
      return { kind: arrayOf(args.questions).some(isOurQuestion) ? 'ask' : 'other' };
    case 'orch_select_active_intent':
      return selectionIn(args);
    default:
      return mcpActionOf(tool, args, /_$/);
  }
}

/** `shell` is the name or path of the program behind the shell tool. */
export function callOf(id: string, tool: string, args: unknown, shell?: unknown): ToolCall {
  return { id, tool, action: actionOf(tool, objectOf(args), stringOf(shell) ?? ''), inputChars: jsonLength(args) };
}

const subagentIn = (metadata: JsonObject): string | undefined => stringOf(metadata.sessionId ?? metadata.sessionID);

/** `output` is `{ output, metadata }`, with `content` in place of `output` from an MCP tool and in OpenCode 2. */
export function resultOf({ action }: ToolCall, args: unknown, output: JsonObject): ToolResult {
  const text = stringOf(output.output) ?? arrayOf(output.content).map(textOf).join('\n');
  const metadata = objectOf(output.metadata);
  const chars = text.length;
  switch (action.kind) {
    case 'shell': {
      // A command that timed out, was stopped or runs in the background has no status.
      const exitCode = numberOf(metadata.exit);
      const status = exitCode === undefined ? 'unfinished' : exitCode === 0 ? 'ok' : 'failed';
      return { status, chars, output: text, exitCode };
    }
    case 'delegate': {
      const state = /^<task id="[^"]*" state="(\w+)"/.exec(text)?.[1] ?? metadata.status;
      const status = state === 'running' ? 'unfinished' : state === 'error' ? 'failed' : 'ok';
      return { status, chars, subagent: subagentIn(metadata) };
    }
    case 'ask': {
      const ours = arrayOf(objectOf(args).questions).findIndex(isOurQuestion);
      return { status: 'ok', chars, answer: stringsOf(arrayOf(metadata.answers)[ours])[0] };
    }
    default:
      return { status: output.isError === true ? 'failed' : 'ok', chars };
  }
}

const REFUSED =
  /^(Error: )?(The user (rejected permission|has specified a rule|dismissed this question|declined)|This non-interactive run cannot ask)/;

/** A call that threw or was refused. `error` is a text, or in OpenCode 2 `{ type, message }`. */
export function failureOf({ error, metadata }: JsonObject): ToolResult {
  const { type, message } = objectOf(error);
  const text = textOf(message ?? error);
  const refused = type === 'permission.rejected' || REFUSED.test(text);
  const stopped = type === 'aborted' || objectOf(metadata).interrupted === true || text === 'Tool execution aborted';
  return {
    status: refused ? 'rejected' : stopped ? 'unfinished' : 'failed',
    chars: text.length,
    subagent: subagentIn(objectOf(metadata)),
  };
}
