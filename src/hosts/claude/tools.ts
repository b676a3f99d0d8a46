/** Claude Code's tools, as its hooks and its transcripts both describe them. */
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

/** What the client adds to each line of a file that it shows the model. */
const LINE_NUMBER_CHARS = 6;
/** The model gets a sentence for an edit, while the hook gets the whole file. */
const CONFIRMATION_CHARS = 120;

const SELECT_TOOL = /^mcp__(plugin_orch_)?orch__select_active_intent$/;

function actionOf(tool: string, input: JsonObject): Action {
  const paths = stringsOf(input.file_path, input.notebook_path);
  switch (tool) {
    case 'Read':
    case 'NotebookRead':
      return { kind: 'read', paths };
    case 'Grep':
      return { kind: 'search', paths: stringsOf(input.path), query: stringOf(input.pattern) };
    case 'Glob':
    case 'LS':
      return { kind: 'search', paths: stringsOf(input.path) };
    case 'Write':
      return writingWhole(paths, input.content);
    case 'Edit':
    case 'MultiEdit':
      return replacing(paths, (tool === 'Edit' ? [input] : arrayOf(input.edits)).map(replacementIn));
    case 'NotebookEdit': {
      const source = input.edit_mode === 'delete' ? '' : textOf(input.new_source);
      const cell = { source, id: input.edit_mode === 'insert' ? undefined : stringOf(input.cell_id) };
      return { kind: 'write', edits: paths.map((path) => ({ path, mode: 'modify', cell })) };
    }
    case 'Bash':
      return { kind: 'shell', command: stringOf(input.command) ?? '' };
    case 'PowerShell':
      return { kind: 'shell', command: stringOf(input.command) ?? '', syntax: 'powershell' };
    case 'Monitor':
      // It may watch a WebSocket instead.
      return typeof input.command === 'string' ? { kind: 'shell', command: input.command } : { kind: 'other' };
    case 'Agent':
    case 'Task':
      return { kind: 'delegate', prompt: stringOf(input.prompt) ?? '' };
    case 'AskUserQuestion':
      return { kind: arrayOf(input.questions).some(isOurQuestion) ? 'ask' : 'other' };
    default:
      if (SELECT_TOOL.test(tool)) return selectionIn(input);
      return mcpActionOf(tool, input, /^mcp__.+__$/);
  }
}

export function callOf(id: string, tool: string, input: unknown): ToolCall {
  return { id, tool, action: actionOf(tool, objectOf(input)), inputChars: jsonLength(input) };
}

/** `response` is the structured result, or the text that the model saw where a transcript has no more. */
export function successOf({ tool, action }: ToolCall, response: unknown): ToolResult {
  const fields = objectOf(response);
  const text = textOf(response) || textOf(fields.content) || stringsOf(fields.filenames).join('\n');
  switch (action.kind) {
    case 'read': {
      const file = objectOf(fields.file);
      const lines = (numberOf(file.numLines) ?? 0) * LINE_NUMBER_CHARS;
      return { status: 'ok', chars: text.length || textOf(file.content).length + lines + jsonLength(file.cells) };
    }
    case 'write':
      return { status: 'ok', chars: CONFIRMATION_CHARS };
    case 'shell': {
      const output = text || stringsOf(fields.stdout, fields.stderr).join('\n');
      const isInBackground =
        tool === 'Monitor' || fields.backgroundTaskId || /^Command running in background/.test(text);
      const unfinished = isInBackground || fields.interrupted === true;
      const ran = { chars: output.length, output, changedFiles: stringsOf(objectOf(fields.bashEditDiff).changedFiles) };
      return unfinished ? { ...ran, status: 'unfinished' } : { ...ran, status: 'ok', exitCode: 0 };
    }
    case 'delegate': {
      const status = fields.status === 'async_launched' ? 'unfinished' : 'ok';
      return { status, chars: text.length, subagent: stringOf(fields.agentId) };
    }
    case 'ask': {
      const answers = objectOf(fields.answers);
      const asked = stringOf(objectOf(arrayOf(fields.questions).find(isOurQuestion)).question);
      const only = Object.values(answers).length === 1 ? Object.values(answers)[0] : undefined;
      return { status: 'ok', chars: jsonLength(answers), answer: stringOf(asked ? answers[asked] : only) };
    }
    default:
      return { status: 'ok', chars: text.length || (action.kind === 'search' ? 0 : jsonLength(response)) };
  }
}

/** A shell failure has no field for its status: the text begins with it. */
export function failureOf({ action }: ToolCall, error: string, interrupted: boolean): ToolResult {
  const exit = action.kind === 'shell' ? /^(?:Error: )?Exit code (\d{1,9})\s*/.exec(error) : null;
  const unfinished = interrupted || /^(Exit code \d+\s+)?Command timed out/.test(error);
  return {
    status: unfinished ? 'unfinished' : 'failed',
    chars: error.length,
    output: action.kind === 'shell' ? error.slice(exit?.[0].length ?? 0) : undefined,
    exitCode: exit ? Number(exit[1]) : undefined,
  };
}
