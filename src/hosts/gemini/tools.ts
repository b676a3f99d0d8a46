/** Gemini CLI's tools, as its hooks and its chats both describe them. */
import { isAbsolute, resolve } from 'node:path';
import type { Action, ToolCall, ToolResult } from '../../engine/signal.js';
import {
  arrayOf,
  type JsonObject,
  jsonLength,
  numberOf,
  objectOf,
  parseOrUndefined,
  stringOf,
  stringsOf,
  textOf,
} from '../../platform/json.js';
import { realPath } from '../../platform/real-path.js';
import { mcpActionOf } from '../mcp-files.js';
import { isOurQuestion, replacementIn, replacing, selectionIn, writingWhole } from '../shared-tools.js';
import { shellIn, syntaxOfShell } from '../shell-syntax.js';
import { decoded, fileAt, fileToEdit } from './paths.js';

export const DELEGATE_TOOL = 'invoke_agent';
export const ASK_TOOL = 'ask_user';
/** A subagent's last call. The main agent does not have it. */
export const REPORT_TOOL = 'complete_task';

/** The client's own lines after a command's output. Early versions print them all, and later ones those that apply. */
const TRAILER =
  /(?:\nError: \(none\))?(?:\nExit Code: (-?\d+|\(none\)))?(?:\nSignal: (.*))?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: .*)?$/;
const TRAILER_CHARS = 2000;
const UNFINISHED = /^Command (was (automatically )?cancelled|moved to background|is running in background)/;

interface CallContext {
  /** Where the client runs. */
  cwd: string;
  /** What the client showed of the result, once there is one. */
  display?: unknown;
}

/**
 * The file of an edit. A result names it, which covers what no payload shows: plan mode, an editor's open file, a
 * workspace's other folders, and a tree that has changed since.
 */
function editedFile(given: string, { cwd, display }: CallContext, correct: typeof fileAt): string {
  const shown = stringOf(objectOf(display).filePath);
  if (!shown || isAbsolute(given)) return correct(given, cwd);
  // The result gives the path with its links resolved, and the call's start did not.
  const plain = fileAt(given, cwd);
  return realPath(resolve(cwd, plain)) === shown ? plain : shown;
}

/** `absolute_path`, `path`, `paths`, `directory` and `search_file_content` are the names in early chats. */
function actionOf(tool: string, input: JsonObject, context: CallContext): Action {
  const files = stringsOf(input.file_path, input.absolute_path);
  const edited = (correct: typeof fileAt): string[] => files.map((file) => editedFile(file, context, correct));
  const dirs = stringsOf(input.dir_path, input.path, input.directory);
  switch (tool) {
    case 'read_file':
      return { kind: 'read', paths: files.map((file) => fileAt(file, context.cwd)) };
    case 'read_many_files': {
      const paths = stringsOf(input.include, input.paths)
        .map((path) => path.replaceAll('\\', '/'))
        .filter((path) => !/[*?{]/.test(path));
      return { kind: paths.length > 0 ? 'read' : 'search', paths };
    }
    case 'grep_search':
    case 'search_file_content':
      return { kind: 'search', paths: dirs.map(decoded), query: stringOf(input.pattern) };
    case 'glob':
      return { kind: 'search', paths: dirs.map(decoded) };
    case 'list_directory':
      return { kind: 'search', paths: dirs };
    case 'write_file':
      return writingWhole(edited(fileAt), input.content);
    case 'replace':
      // With nothing to replace, the tool creates the file.
      return input.old_string === ''
        ? writingWhole(edited(fileAt), input.new_string)
        : replacing(edited(fileToEdit), [replacementIn(input)]);
    case 'run_shell_command': {
      const syntax = syntaxOfShell(shellIn(context.cwd));
      return { kind: 'shell', command: stringOf(input.command) ?? '', dir: dirs[0], syntax };
    }
    case DELEGATE_TOOL:
      return { kind: 'delegate', prompt: stringOf(input.prompt) ?? '' };
    case ASK_TOOL:
      return { kind: arrayOf(input.questions).some(isOurQuestion) ? 'ask' : 'other' };
    case 'mcp_orch_select_active_intent':
      return selectionIn(input);
    default:
      return mcpActionOf(tool, input, /^mcp_.+_$/);
  }
}

export function callOf(id: string, tool: string, input: unknown, context: CallContext): ToolCall {
  return { id, tool, action: actionOf(tool, objectOf(input), context), inputChars: jsonLength(input) };
}

/** What the person typed: without what hooks added, in which the client escapes `<`, and without the files named by `@`. */
export function typedIn(prompt: unknown): string {
  const [own = ''] = textOf(prompt).split('--- Content from referenced files ---', 1);
  return own.replace(/<hook_context>[^<]*<\/hook_context>/g, '').trim();
}

/** What the tool itself said: without the client's wrapper, and without what hooks added. */
function unwrapped(text: string): string {
  const added = text.endsWith('</hook_context>') ? text.lastIndexOf('\n\n<hook_context>') : -1;
  const own = added < 0 ? text : text.slice(0, added);
  const opening = /^<untrusted_context[^>\n]*>\n/.exec(own)?.[0];
  const closing = own.lastIndexOf('\n</untrusted_context>');
  return opening ? own.slice(opening.length, closing < 0 ? undefined : closing) : own;
}

/** The status is a line of text after the output, and success has no such line. */
function shellResultOf(text: string, failed: boolean): Omit<ToolResult, 'chars'> {
  if (UNFINISHED.test(text)) return { status: 'unfinished', output: text };
  const [trailer = '', code, signal] = TRAILER.exec(text.slice(-TRAILER_CHARS)) ?? [];
  const opening = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?Output: (?:\(empty\))?/.exec(text)?.[0];
  const output = text.slice(opening?.length ?? 0, text.length - trailer.length);
  if (signal && signal !== '0' && signal !== '(none)') return { status: 'unfinished', output };
  // Output that the client had a model summarise says nothing of the status.
  const exitCode = numberOf(code) ?? (opening && !failed ? 0 : undefined);
  return { status: failed || exitCode ? 'failed' : 'ok', output, exitCode };
}

/** `content` is what the model gets back, and `failed` whether the client calls it an error. */
export function resultOf({ action }: ToolCall, input: unknown, content: unknown, failed: boolean): ToolResult {
  const whole = textOf(content);
  const result: ToolResult = { status: failed ? 'failed' : 'ok', chars: whole.length };
  switch (action.kind) {
    case 'shell':
      return { ...result, ...shellResultOf(unwrapped(whole), failed) };
    case 'delegate': {
      const reason = /^Termination Reason: (\w+)/m.exec(whole)?.[1];
      return reason && reason !== 'GOAL' ? { ...result, status: 'failed' } : result;
    }
    case 'ask': {
      const answers = objectOf(objectOf(parseOrUndefined(unwrapped(whole))).answers);
      return { ...result, answer: stringOf(answers[arrayOf(objectOf(input).questions).findIndex(isOurQuestion)]) };
    }
    default:
      return result;
  }
}
