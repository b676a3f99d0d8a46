/** Claude Code's transcripts: a row a line, most of them bookkeeping, and a file for each subagent. */
import { join } from 'node:path';
import type { HostEvent, ToolCall, ToolResult } from '../../engine/signal.js';
import { namesIn } from '../../platform/files.js';
import { IdSet } from '../../platform/id-set.js';
import { arrayOf, isObject, type JsonObject, objectOf, stringOf, textOf } from '../../platform/json.js';
import type { Environment } from '../host.js';
import type { TimedSignal, TranscriptFile, TranscriptReader } from '../transcript.js';
import { dialect } from './adapter.js';
import { interjectionIn, isMachinePrompt, promptIn } from './prompts.js';
import { callOf, failureOf, successOf } from './tools.js';

/** Calls that wait for their result. A killed client leaves some for good. */
const MAX_PENDING = 256;
/** The client cuts a longer folder name and adds a hash. */
const MAX_FOLDER_CHARS = 200;

const OWN_ROW =
  /"(parentUuid|leafUuid|isSidechain)"\s*:|"type"\s*:\s*"(file-history-snapshot|queue-operation|last-prompt|permission-mode)"|^(?=.*"sessionId")(?=.*"type"\s*:\s*"(user|assistant)")(?=.*"message"\s*:\s*\{)/m;

/** How the client words a call that it never ran. No hook hears of its result. */
const NEVER_RAN =
  /^(<tool_use_error>|The user doesn't want to|Permission (to use|for this)|PreToolUse:|Hook PreToolUse)/;

/** Old clients keep subagents' rows in the session's own file, under no id. */
const UNNAMED_AGENT = 'sidechain';

type Heard = HostEvent & { agent?: string; reply?: string };

function resultOf(call: ToolCall, block: JsonObject, structured: unknown): ToolResult {
  const text = textOf(block.content);
  if (block.is_error === true) {
    if (NEVER_RAN.test(text)) return { status: 'rejected', chars: text.length };
    return failureOf(call, text, text.includes('[Request interrupted'));
  }
  const result = successOf(call, isObject(structured) ? structured : text);
  const whole = result.chars === 0 && call.action.kind !== 'shell' ? successOf(call, text) : result;
  // The structured result can be far longer than what the model got: the client saves a large one to a file.
  return { ...whole, chars: text.length || whole.chars };
}

/** Turns one file's rows into what the hooks would have heard. */
class Listener {
  model: string | undefined;
  private readonly pending = new Map<string, ToolCall>();
  private working = false;

  *hear(row: JsonObject, agent: string | undefined): Generator<Heard> {
    const message = objectOf(row.message);
    if (row.type === 'assistant') yield* this.reply(message, agent);
    else if (row.type === 'user') yield* this.input(row, message, agent);
    else if (agent) return;
    else if (row.subtype === 'compact_boundary') yield { kind: 'session-start', source: 'compact' };
    else if (row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary') yield* this.stop();
  }

  private *stop(): Generator<Heard> {
    if (this.working) yield { kind: 'turn-end' };
    this.working = false;
  }

  private *reply(message: JsonObject, agent: string | undefined): Generator<Heard> {
    if (message.model !== '<synthetic>') this.model = stringOf(message.model) ?? this.model;
    for (const block of arrayOf(message.content).map(objectOf)) {
      const [id, name] = [stringOf(block.id), stringOf(block.name)];
      if (block.type !== 'tool_use' || !id || !name) continue;
      const call = callOf(id, name, block.input);
      this.pending.set(id, call);
      if (this.pending.size > MAX_PENDING) this.pending.delete(this.pending.keys().next().value as string);
      this.working ||= !agent;
      yield { kind: 'pre', call, reply: stringOf(message.id) };
    }
    const report = textOf(message.content);
    if (message.stop_reason !== 'end_turn' || !report) return;
    if (agent) yield { kind: 'subagent-stop', resultChars: report.length };
    else yield* this.stop();
  }

  private *input(row: JsonObject, message: JsonObject, agent: string | undefined): Generator<Heard> {
    const results = arrayOf(message.content)
      .map(objectOf)
      .filter((block) => block.type === 'tool_result');
    for (const block of results) {
      const call = this.pending.get(String(block.tool_use_id));
      if (!call) continue;
      this.pending.delete(call.id);
      const result = resultOf(call, block, results.length === 1 ? row.toolUseResult : undefined);
      if (result.subagent && result.status === 'ok') {
        yield { kind: 'subagent-start', agent: result.subagent };
        yield { kind: 'subagent-stop', agent: result.subagent, resultChars: result.chars };
      }
      yield { kind: 'post', call, result };
      if (this.pending.size === 0) yield { kind: 'batch', calls: [] };
    }
    if (results.length > 0 || agent || row.isMeta || row.isCompactSummary) return;
    if (row.promptSource === 'system' || isMachinePrompt(textOf(message.content))) return;
    this.pending.clear();
    this.working = true;
    yield { kind: 'turn-start', prompt: promptIn(row) };
  }
}

async function* signals(file: TranscriptFile): AsyncGenerator<TimedSignal> {
  const listener = new Listener();
  // A resumed session writes some rows again.
  const seen = new IdSet();
  let cwd: string | undefined;
  for await (const row of file.rows()) {
    const atMs = Date.parse(String(row.timestamp));
    const interjection = file.interjected && interjectionIn(row);
    if (interjection && atMs >= 0) file.interjected?.(interjection, atMs);
    if (row.type !== 'user' && row.type !== 'assistant' && row.type !== 'system') continue;
    const session = stringOf(row.sessionId);
    cwd = stringOf(row.cwd) ?? cwd;
    if (!session || !cwd || !(atMs >= 0) || (row.type !== 'system' && !isObject(row.message))) {
      if (row.type !== 'system') file.unreadable();
      continue;
    }
    if (typeof row.uuid === 'string' && !seen.add(row.uuid)) continue;
    const agent = row.isSidechain === true ? (stringOf(row.agentId) ?? UNNAMED_AGENT) : undefined;
    const origin = { session, agent, cwd, branch: stringOf(row.gitBranch), attended: true, atMs };
    if (seen.add(`${session} ${agent}`)) {
      yield agent ? { ...origin, kind: 'subagent-start' } : { ...origin, kind: 'session-start', source: 'startup' };
    }
    for (const heard of listener.hear(row, agent)) yield { ...origin, model: listener.model, ...heard };
  }
}

/** A folder is named after the path that the session began in, so those of subfolders start alike. */
function locations(roots: readonly string[], env: Environment, home: string): string[] {
  const projects = join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects');
  const flatten = (path: string): string => path.replace(/[^A-Za-z0-9]/g, '-');
  const starts = roots.map((root) => flatten(root).slice(0, MAX_FOLDER_CHARS));
  return namesIn(projects)
    .filter((name) => starts.some((start) => `${flatten(name)}-`.startsWith(`${start}-`)))
    .map((name) => join(projects, name));
}

export const claudeReader: TranscriptReader = {
  dialect,
  recognises: (start) => OWN_ROW.test(start),
  signals,
  locations,
  workTreeFolders: ['.claude/worktrees'],
};
