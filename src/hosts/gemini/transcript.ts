/**
 * Gemini CLI's chats. Early ones are one JSON document. Later ones are a header and then a row for each change to a
 * message, with a subagent's chat in a folder named after its parent's session.
 */
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { HostEvent, ToolCall, ToolResult } from '../../engine/signal.js';
import { namesIn, readSlice, statOf } from '../../platform/files.js';
import { IdSet } from '../../platform/id-set.js';
import { arrayOf, isObject, type JsonObject, objectOf, stringOf, stringsOf, textOf } from '../../platform/json.js';
import { ancestors } from '../../platform/repository.js';
import { sha256 } from '../../platform/sha256.js';
import type { Environment } from '../host.js';
import type { TimedSignal, TranscriptFile, TranscriptReader } from '../transcript.js';
import { dialect } from './adapter.js';
import { callOf, REPORT_TOOL, resultOf, typedIn } from './tools.js';

const MAX_PATH_BYTES = 4096;
const UNKNOWN_FOLDER = '/unknown-project/';
const HEADER = /^\{(?=[^[{]*"sessionId"\s*:)(?=[^[{]*"projectHash"\s*:)/;
const DOCUMENT = /^\{[^[{]*(\[[^[{]*\][^[{]*)?"messages"\s*:/;
/** How the client words a call that it never ran. */
const NEVER_RAN =
  /^(Tool execution (blocked|denied|for .* denied)|Tool ".*" not found|params[/ ]|\[Operation Cancelled\] Reason: User (denied|did not))/;
const MACHINE_TEXT = /^\s*(<(session_context|state_snapshot)>|<hook_context>[^<]*<\/hook_context>\s*$|System: )/;

type Heard = HostEvent & { atMs: number };

const timeOf = (value: unknown): number => Date.parse(String(value));

function outcomeOf(call: ToolCall, record: JsonObject): ToolResult | undefined {
  const { status, args, result } = record;
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return undefined;
  const { output, error } = objectOf(objectOf(objectOf(arrayOf(result)[0]).functionResponse).response);
  const text = textOf(output) || textOf(error) || textOf(result);
  if (status !== 'success' && NEVER_RAN.test(text)) return { status: 'rejected', chars: text.length };
  if (status === 'cancelled') return { status: 'unfinished', chars: text.length };
  return resultOf(call, args, text, status === 'error');
}

/** Turns messages, each of which may come many times, into what the hooks would have heard. */
class Listener {
  model: string | undefined;
  private readonly seen = new IdSet();
  /** When the main agent last spoke in this turn. Only the next prompt shows that it had finished. */
  private spokeMs: number | undefined;
  /** The calls of a reply with an open edit. They wait, since only an edit's result is sure to name its file. */
  private waiting: { messageId: unknown; calls: ToolCall[]; atMs: number } | undefined;

  constructor(
    private readonly isSubagent: boolean,
    private readonly cwd: string,
  ) {}

  *hear(message: JsonObject, atMs: number): Generator<Heard> {
    if (message.id !== this.waiting?.messageId) yield* this.flush();
    if (message.type === 'gemini') yield* this.reply(message, atMs);
    if (message.type !== 'user' || this.isSubagent || !this.seen.add(`prompt ${message.id ?? atMs}`)) return;
    const text = textOf(message.content);
    if (!text || MACHINE_TEXT.test(text) || arrayOf(message.content).some((part) => objectOf(part).functionResponse))
      return;
    if (this.spokeMs !== undefined) yield { kind: 'turn-end', atMs: this.spokeMs };
    this.spokeMs = undefined;
    // Where a command or a file was expanded, the client keeps what it showed the person too.
    yield { kind: 'turn-start', prompt: typedIn(message.displayContent ?? text), atMs };
  }

  /** Begins the calls that waited for a result which never came. */
  *flush(): Generator<Heard> {
    if (this.waiting) yield* this.begin(this.waiting.calls, this.waiting.atMs);
    this.waiting = undefined;
  }

  private *begin(calls: readonly ToolCall[], atMs: number): Generator<Heard> {
    for (const call of calls) if (this.seen.add(`pre ${call.id}`)) yield { kind: 'pre', call, atMs };
  }

  private *reply(message: JsonObject, atMs: number): Generator<Heard> {
    this.model = stringOf(message.model) ?? this.model;
    this.spokeMs = Math.max(atMs, this.spokeMs ?? 0);
    const calls = arrayOf(message.toolCalls).flatMap((one) => {
      const record = objectOf(one);
      const [id, name] = [stringOf(record.id), stringOf(record.name)];
      // A result names its file by the whole path, which says nothing while the chat's folder is unknown.
      const context = { cwd: this.cwd, display: !this.cwd.startsWith(UNKNOWN_FOLDER) && record.resultDisplay };
      const call = id && name && callOf(id, name, record.args, context);
      return call ? [{ record, call, result: outcomeOf(call, record) }] : [];
    });
    const isEditOpen = calls.some(({ call, result }) => call.action.kind === 'write' && !result);
    const due = isEditOpen ? calls.filter(({ result }) => result) : calls;
    this.waiting = isEditOpen ? { messageId: message.id, calls: calls.map(({ call }) => call), atMs } : undefined;
    yield* this.begin(
      due.map(({ call }) => call),
      atMs,
    );
    for (const { call, record, result } of due) {
      if (!result || !this.seen.add(`post ${call.id}`)) continue;
      const endedMs = Math.max(atMs, timeOf(record.timestamp) || 0);
      this.spokeMs = Math.max(endedMs, this.spokeMs);
      yield { kind: 'post', call, result, atMs: endedMs };
      if (this.isSubagent && call.tool === REPORT_TOOL && result.status === 'ok')
        yield { kind: 'subagent-stop', resultChars: call.inputChars, atMs: endedMs };
    }
  }
}

/** The project that the client noted beside a folder of chats. */
function markedRoot(dir: string): string | undefined {
  const mark = join(dir, '.project_root');
  return statOf(mark)?.isFile() ? stringOf(readSlice(mark, 0, MAX_PATH_BYTES).toString().trim()) : undefined;
}

/** A chat holds only a hash of its folder. Any folder that it names, or that the command runs in, may be the one. */
function folderOf(header: JsonObject, path: string, start: string): string {
  const chats = header.kind === 'subagent' ? dirname(dirname(path)) : dirname(path);
  const named = [...start.matchAll(/(?:Directories:\*\*\\n {2}- |_path"\s*:\s*")((?:[^"\\]|\\\\)+)/g)];
  const paths = stringsOf(header.directories, ...named.map(([, one]) => one?.replaceAll('\\\\', '\\')));
  const candidates = [...paths, process.cwd()].flatMap((one) => (isAbsolute(one) ? [...ancestors(one)] : [one]));
  return (
    candidates.find((folder) => sha256(folder) === header.projectHash) ??
    markedRoot(dirname(chats)) ??
    `${UNKNOWN_FOLDER}${sha256(String(header.projectHash)).slice(0, 12)}`
  );
}

/** The header, then the messages. */
async function* recordsOf(file: TranscriptFile, start: string): AsyncGenerator<unknown> {
  if (DOCUMENT.test(start)) {
    const document = await file.document();
    if (isObject(document)) yield* [document, ...arrayOf(document.messages)];
    return;
  }
  for await (const row of file.rows()) {
    // A rewind takes back the conversation and not what was done, so its calls stay.
    if (row.$set) yield* arrayOf(objectOf(row.$set).messages);
    else if (row.sessionId || row.type) yield row;
  }
}

async function* signals(file: TranscriptFile): AsyncGenerator<TimedSignal> {
  const start = await file.start();
  const records = recordsOf(file, start);
  try {
    const header = objectOf((await records.next()).value);
    const id = stringOf(header.sessionId);
    if (!id) return;
    const who = header.kind === 'subagent' ? { session: basename(dirname(file.path)), agent: id } : { session: id };
    const origin = { ...who, cwd: folderOf(header, file.path, start), attended: true };
    const listener = new Listener('agent' in who, origin.cwd);
    let opening: HostEvent | undefined =
      'agent' in who ? { kind: 'subagent-start' } : { kind: 'session-start', source: 'startup' };
    function* signalsOf(all: Iterable<Heard>): Generator<TimedSignal> {
      for (const heard of all) {
        const { atMs } = heard;
        if (opening) yield { ...origin, ...opening, atMs: Math.min(timeOf(header.startTime) || atMs, atMs) };
        opening = undefined;
        yield { ...origin, model: listener.model, ...heard };
      }
    }
    for await (const record of records) {
      const message = objectOf(record);
      const atMs = timeOf(message.timestamp);
      if (atMs >= 0) yield* signalsOf(listener.hear(message, atMs));
      else if (!message.sessionId) file.unreadable();
    }
    yield* signalsOf(listener.flush());
  } finally {
    await records.return(undefined);
  }
}

/** A project's folder has a short name and a mark inside, or in early versions the hash of its path as a name. */
function locations(roots: readonly string[], env: Environment, home: string): string[] {
  const projects = join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp');
  const hashes = roots.map((root) => sha256(root));
  const isOurs = (name: string): boolean => {
    const marked = markedRoot(join(projects, name));
    return hashes.includes(name) || roots.some((root) => marked?.startsWith(root));
  };
  return namesIn(projects)
    .filter(isOurs)
    .map((name) => join(projects, name, 'chats'));
}

export const geminiReader: TranscriptReader = {
  dialect,
  idsDifferFromHooks: true,
  recognises: (start) => HEADER.test(start),
  signals,
  locations,
  workTreeFolders: ['.gemini/worktrees'],
};
