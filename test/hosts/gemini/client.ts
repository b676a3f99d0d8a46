/** Plays Gemini CLI's part with its captured payloads. */
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { gemini } from '../../../src/hosts/gemini/index.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Call } from '../../conformance/driver.js';
import type { Repo } from '../../support/repo.js';

const FIXTURES = new URL('../../fixtures/gemini/', import.meta.url);

/** In firing order. */
export const CAPTURED = readdirSync(FIXTURES)
  .filter((name) => name.endsWith('.json'))
  .sort()
  .map((name) => JSON.parse(readFileSync(new URL(name, FIXTURES), 'utf8')));

export function toolCallFor(call: Call): { tool: string; input: Record<string, unknown> } {
  switch (call.kind) {
    case 'read':
      return { tool: 'read_file', input: { file_path: call.path } };
    case 'search':
      return { tool: 'grep_search', input: { pattern: call.pattern } };
    case 'shell':
      return { tool: 'run_shell_command', input: { command: call.command } };
    case 'write':
      return { tool: 'write_file', input: { file_path: call.path, content: call.content } };
    case 'edit': {
      const input = { file_path: call.path, instruction: 'Change it', old_string: call.from, new_string: call.to };
      return { tool: 'replace', input };
    }
    case 'select':
      return { tool: 'mcp_orch_select_active_intent', input: { intent_id: call.intent } };
    case 'delegate':
      return { tool: call.tool, input: call.input };
  }
}

export function shellOutput(output: string, exitCode: number) {
  const status = exitCode === 0 ? '' : `Exit Code: ${exitCode}\n`;
  return `<untrusted_context>\nOutput: ${output.trim() || '(empty)'}\n${status}Process Group PGID: 1\n</untrusted_context>`;
}

export class Client {
  private clockMs = Date.now();

  constructor(
    private readonly repo: Repo,
    readonly id: string = randomUUID(),
    private readonly hook = (payload: string) => runHook(gemini.hooks, payload, repo.env, repo.root),
  ) {}

  get chat() {
    return `${this.repo.home}/chat.jsonl`;
  }

  /** A captured payload of this event, and of this tool if there is one, with `fields` put in. */
  payload(event: string, fields: Record<string, unknown> = {}) {
    const like = CAPTURED.filter(({ hook_event_name }) => hook_event_name === event);
    const captured = like.find(({ tool_name }) => tool_name === fields.tool_name) ?? like[0];
    const timestamp = new Date(++this.clockMs).toISOString();
    return { ...captured, session_id: this.id, cwd: this.repo.root, transcript_path: this.chat, timestamp, ...fields };
  }

  /** The hook's reply, and as `told` what the client would pass on to the model. */
  deliver(payload: Record<string, unknown>) {
    const reply = JSON.parse(this.hook(JSON.stringify(payload)) || '{}');
    const context = payload.hook_event_name !== 'BeforeTool' && reply.hookSpecificOutput?.additionalContext;
    const added = context
      ? `<hook_context>${context.replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</hook_context>`
      : '';
    return { ...reply, told: reply.decision === 'deny' ? `Tool execution blocked: ${reply.reason}` : added };
  }

  send(event: string, fields = {}) {
    return this.deliver(this.payload(event, fields));
  }

  /** Gives what the model is told at the start. */
  start({ headless = false, source = 'startup' } = {}): string {
    const { told } = this.send('SessionStart', { source });
    return told + this.send('BeforeAgent', { prompt: headless && told ? `${told}\n\ngo` : 'go' }).told;
  }

  before(tool_name: string, tool_input: object) {
    return this.send('BeforeTool', { tool_name, tool_input });
  }

  after(tool_name: string, tool_input: object, llmContent: unknown = '') {
    return this.send('AfterTool', { tool_name, tool_input, tool_response: { llmContent, returnDisplay: '' } });
  }

  /** A whole call. `run` does its work unless it is denied. Gives what the model is told. */
  call(tool: string, input: object, run: () => string = () => ''): string {
    const before = this.before(tool, input);
    if (before.decision) return before.told;
    const output = run();
    return `${output}\n\n${this.after(tool, before.hookSpecificOutput?.tool_input ?? input, output).told}`;
  }

  read(file_path: string) {
    return this.call('read_file', { file_path });
  }
}
