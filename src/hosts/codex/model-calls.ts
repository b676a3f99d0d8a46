/** The model's own calls and their outputs, which is all that older rollouts keep. */
import type { HostEvent, ToolCall, ToolResult } from '../../engine/signal.js';
import { arrayOf, type JsonObject, numberOf, objectOf, parseOrUndefined, textOf } from '../../platform/json.js';
import { commandOf, heardOfChange } from './items.js';
import { callsInScript } from './script.js';
import { callOf, PATCH, resultOf, SHELL, shellResult } from './tools.js';

/** Calls that wait for their output. A killed client leaves some for good. */
const MAX_PENDING = 256;
const MAX_OUTPUT_CHARS = 256 * 1024;

const SHELLS = new Set(['exec_command', 'shell', 'shell_command']);
const POLL = 'write_stdin';
const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines): .*\n|Process (?:exited|running) with .*\n)+(?:Output:\n?)?/;
/** How the client words a call that it never ran. */
const NEVER_RAN = /^(Command blocked by PreToolUse hook|(exec command|patch) rejected)/;

/** A call, or a poll of a slow command's process. Empty for a call of a script that cannot be read. */
interface Part {
  call?: ToolCall;
  polls?: string;
  item?: JsonObject;
}

/** A command's output so far. It names its `process` while that still runs. */
function chunkOf(text: string): { output: string; exitCode?: number; process?: string } {
  const fields = objectOf(text.startsWith('{') && parseOrUndefined(text));
  if (typeof fields.output === 'string') {
    const exitCode = numberOf(fields.exit_code ?? objectOf(fields.metadata).exit_code);
    return { output: fields.output, exitCode, process: numberOf(fields.session_id)?.toString() };
  }
  const header = HEADER.exec(text.slice(0, 1000))?.[0] ?? '';
  return {
    output: text.slice(header.length),
    exitCode: numberOf(/(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1]),
    process: /session ID (\d+)/.exec(header)?.[1],
  };
}

/** A script prints what it likes. Outputs go to its calls only where there is one call, or one output for each. */
function outputsOf(output: unknown, calls: number): (string | undefined)[] {
  const blocks = arrayOf(output).map(textOf);
  const printed = blocks[0]?.startsWith('Script ') ? blocks.slice(1) : [textOf(output)];
  if (calls === 1) return [printed.join('')];
  return printed.length === calls ? printed : [];
}

function remember<V>(map: Map<string, V>, key: string, value: V): void {
  map.set(key, value);
  if (map.size > MAX_PENDING) map.delete(map.keys().next().value as string);
}

export class ModelCalls {
  private readonly pending = new Map<string, Part[]>();
  private readonly processes = new Map<string, { call: ToolCall; output: string }>();

  /** In an `itemised` rollout, commands, patches and MCP calls have rows of their own and are left out here. */
  constructor(
    readonly itemised: boolean,
    private readonly shell: string,
  ) {}

  private partOf(id: string, name: string, input: JsonObject): Part {
    if (name === POLL) return { polls: String(input.session_id) };
    if (this.itemised && (SHELLS.has(name) || name === PATCH || name.startsWith('mcp__'))) return {};
    if (!SHELLS.has(name)) return { call: callOf(id, name, input) };
    const command = commandOf(input.cmd ?? input.command, textOf(input.shell) || this.shell);
    return { call: callOf(id, SHELL, { ...command, workdir: input.workdir }) };
  }

  private partsOf(id: string, { name, namespace, input, arguments: json }: JsonObject): Part[] {
    if (name === 'exec' && typeof input === 'string') {
      if (this.itemised) return [];
      return callsInScript(input).map((inner, index) =>
        inner.name === PATCH ? {} : this.partOf(`${id}-${index}`, inner.name, inner.input),
      );
    }
    const prefix = textOf(namespace).replace(/^(mcp__.*?)_*$/, '$1__');
    const fields = input === undefined ? objectOf(parseOrUndefined(textOf(json))) : { command: input };
    return [this.partOf(id, prefix + textOf(name), fields)];
  }

  *begin(id: string, row: JsonObject): Generator<HostEvent> {
    const parts = this.partsOf(id, row);
    remember(this.pending, id, parts);
    for (const { call } of parts) if (call) yield { kind: 'pre', call };
  }

  /** Keeps what another row says of a pending call. */
  note(id: string, item: JsonObject): void {
    const [part] = this.pending.get(id) ?? [];
    if (part) part.item = item;
  }

  /** A patch that a script made is known from this row alone. */
  *patchEnded(id: string, row: JsonObject): Generator<HostEvent> {
    if (this.pending.has(id)) this.note(id, row);
    else if (!this.itemised) yield* heardOfChange(id, { status: row.success === false && 'failed', ...row });
  }

  *end(id: string, output: unknown): Generator<HostEvent> {
    const parts = this.pending.get(id) ?? [];
    this.pending.delete(id);
    const outputs = outputsOf(output, parts.length);
    for (const [index, { call, polls = '', item = {} }] of parts.entries()) {
      const text = outputs[index];
      const running = this.processes.get(polls);
      if (running && text !== undefined) {
        this.processes.delete(polls);
        yield* this.progress(running.call, running.output, text);
      } else if (!call) continue;
      else if (text === undefined) {
        yield { kind: 'post', call, result: { status: 'ok', chars: Math.round(textOf(output).length / parts.length) } };
      } else if (call.action.kind === 'shell' && !NEVER_RAN.test(text)) yield* this.progress(call, '', text);
      else yield { kind: 'post', call, result: endingOf(call, text, item) };
    }
  }

  private *progress(call: ToolCall, before: string, text: string): Generator<HostEvent> {
    const { output, exitCode, process } = chunkOf(text);
    const all = (before + output).slice(-MAX_OUTPUT_CHARS);
    if (process && exitCode === undefined) remember(this.processes, process, { call, output: all });
    else yield { kind: 'post', call, result: shellResult(all, exitCode) };
  }

  /** Ends the commands that a turn left running. */
  *abandon(): Generator<HostEvent> {
    for (const { call, output } of this.processes.values())
      yield { kind: 'post', call, result: { status: 'unfinished', chars: output.length, output } };
    this.processes.clear();
  }
}

function endingOf(call: ToolCall, text: string, item: JsonObject): ToolResult {
  if (NEVER_RAN.test(text)) return { status: 'rejected', chars: text.length };
  const failed = item.success === false || (call.tool === PATCH && text.startsWith(`${PATCH} verification failed`));
  return failed ? { status: 'failed', chars: text.length } : resultOf(call, text, item);
}
