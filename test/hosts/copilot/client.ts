/** Plays Copilot CLI's part with its captured payloads. */
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { copilot } from '../../../src/hosts/copilot/index.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Call, Hook } from '../../conformance/driver.js';
import type { ToolCall } from '../../real-hosts/rig/script.js';
import type { Repo } from '../../support/repo.js';

/** In firing order, as if the project were at `root`. */
export function captured(name: string, root = '/home/dev/project') {
  const text = readFileSync(new URL(`../../fixtures/copilot/${name}.jsonl`, import.meta.url), 'utf8');
  const lines = text.replaceAll('/home/dev/project', root).trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

const CAPTURED = ['tools', 'terminal', 'subagents'].flatMap((name) => captured(name));

export const bash = (command: string, more = {}) => ({ tool: 'bash', input: { command, description: 'Run', ...more } });
export const exited = (output: string, code: number) => `${output}\n<shellId: 0 completed with exit code ${code}>`;

/** `create` refuses a file that exists, so only the shell can overwrite one. */
export function toolCallFor(repo: Repo, call: Call): ToolCall {
  switch (call.kind) {
    case 'read':
      return { tool: 'view', input: { path: repo.path(call.path) } };
    case 'search':
      return { tool: 'grep', input: { pattern: call.pattern } };
    case 'shell':
      return bash(call.command);
    case 'write': {
      const path = repo.path(call.path);
      if (!existsSync(path)) return { tool: 'create', input: { path, file_text: call.content } };
      return bash(`cat > ${call.path} <<'EOF'\n${call.content}EOF`);
    }
    case 'edit':
      return { tool: 'edit', input: { path: repo.path(call.path), old_str: call.from, new_str: call.to } };
    case 'select':
      return { tool: 'orch-select_active_intent', input: { intent_id: call.intent } };
    case 'delegate':
      return { tool: call.tool, input: call.input };
  }
}

export class Client {
  readonly id = randomUUID();
  /** What the client adds to a hook's environment. */
  env: Record<string, string> = {};
  clockMs = Date.now();

  constructor(
    private readonly repo: Repo,
    private readonly hook: Hook = (payload, env) => runHook(copilot.hooks, payload, { ...repo.env, ...env }, repo.root),
  ) {}

  /** A captured payload of this hook, with `fields` put in. */
  payload(hook: string, fields = {}) {
    const { payload } = CAPTURED.find((one) => one.hook === hook);
    return { ...payload, sessionId: this.id, cwd: this.repo.root, timestamp: ++this.clockMs, ...fields };
  }

  /** The hook's reply, with what the client would show the person and tell the model. */
  deliver(payload: object, env = {}) {
    const printed = this.hook(JSON.stringify(payload), { ...this.env, ...env });
    const lines = printed.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    const reply = lines.find(({ type }) => type !== 'progress') ?? {};
    const shown = lines.filter(({ type }) => type === 'progress').map(({ message }) => message);
    return {
      ...reply,
      shown,
      told: [reply.permissionDecisionReason, reply.additionalContext].filter(Boolean).join('\n'),
    };
  }

  send(hook: string, fields = {}) {
    return this.deliver(this.payload(hook, fields));
  }

  /** Gives what the model is told at the start. */
  start(source = 'new'): string {
    return this.send('sessionStart', { source }).told + this.send('userPromptSubmitted').told;
  }

  before({ tool, input }: ToolCall, fields = {}) {
    return this.send('preToolUse', { toolName: tool, toolArgs: input, ...fields });
  }

  after({ tool, input }: ToolCall, textResultForLlm = '') {
    const toolResult = { resultType: 'success', textResultForLlm };
    return this.send('postToolUse', { toolName: tool, toolArgs: input, toolResult });
  }

  /** A whole call, with nobody to approve it. `run` does its work unless it is refused. Gives what the model is told. */
  call(call: ToolCall, run: () => string = () => ''): string {
    const before = this.before(call);
    if (before.permissionDecision) return before.told;
    const output = run();
    const after = this.after({ ...call, input: before.modifiedArgs ?? call.input }, output);
    return [output, after.told, before.told].join('\n');
  }

  /** A subagent that only reports. */
  subagent(prompt: unknown, response: string) {
    const own = { agentId: randomUUID(), parentAgentId: this.id };
    this.send('subagentStart', own);
    this.send('userPromptSubmitted', { ...own, sessionId: own.agentId, prompt });
    this.send('agentStop', { ...own, sessionId: own.agentId });
    this.send('subagentStop', { ...own, response });
  }
}

/** A line for each call in the ledger: who made it, its tool, its files and its end. */
export function callsIn(repo: Repo): string[] {
  const agents = repo.events('subagent.started').map(({ agent }) => agent);
  const ends = repo.events('tool.completed');
  return repo.events('tool.requested').map(({ agent, tool, files = [], callId }) => {
    const end = ends.find((one) => one.callId === callId && one.agent === agent);
    const who = agent ? `agent-${agents.indexOf(agent) + 1}` : 'main';
    return [who, tool, ...files, end?.status, end?.exitCode].filter(Boolean).join(' ');
  });
}
