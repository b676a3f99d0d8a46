/** Stands in for the client: it calls the plugin's hooks with captured payloads, each call's own values put in. */
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hostNamed } from '../../../src/hosts/index.js';
import { hooksFor } from '../../../src/hosts/opencode/plugin/v1/hooks.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Call } from '../../conformance/driver.js';
import type { Repo } from '../../support/repo.js';

const folderOf = (host: string) => fileURLToPath(new URL(`../../fixtures/${host}`, import.meta.url));

/** In the order they were sent. */
export const fixturesOf = (host: string) => readdirSync(folderOf(host)).sort();

/** `name` is the start of the file's name, such as its number. Keys of `swaps` are replaced in the text. */
export function captured(host: string, name: string, swaps: Record<string, string> = {}) {
  const file = fixturesOf(host).find((one) => one.startsWith(name)) ?? name;
  const text = readFileSync(join(folderOf(host), file), 'utf8');
  return JSON.parse(Object.entries(swaps).reduce((all, [from, to]) => all.replaceAll(from, to), text));
}

export function wordsFor(repo: Repo, call: Call): { tool: string; input: Record<string, unknown> } {
  switch (call.kind) {
    case 'read':
      return { tool: 'read', input: { filePath: repo.path(call.path) } };
    case 'search':
      return { tool: 'grep', input: { pattern: call.pattern } };
    case 'shell':
      return { tool: 'bash', input: { command: call.command, description: 'run' } };
    case 'write':
      return { tool: 'write', input: { filePath: repo.path(call.path), content: call.content } };
    case 'edit':
      return { tool: 'edit', input: { filePath: repo.path(call.path), oldString: call.from, newString: call.to } };
    case 'select':
      return { tool: 'orch_select_active_intent', input: { intent_id: call.intent } };
    case 'delegate':
      return { tool: call.tool, input: call.input };
  }
}

/** The same call for OpenCode 2. */
export function secondWordsFor(repo: Repo, call: Call): ReturnType<typeof wordsFor> {
  if (call.kind === 'shell') return { tool: 'shell', input: { command: call.command } };
  const { tool, input } = wordsFor(repo, call);
  const { filePath, ...rest } = input;
  return { tool, input: filePath ? { path: filePath, ...rest } : rest };
}

export const newSession = () => `ses_${randomUUID().slice(0, 8)}`;

export class Client {
  /** Every payload that the plugin passed on. */
  sent = [];
  toasts: string[] = [];
  /** The sessions that the client can be asked about. */
  stored = new Map();
  context;
  hooks;

  /** The plugin and the hook command both run from source, in this process. */
  constructor(
    readonly repo: Repo,
    readonly host = 'opencode',
  ) {
    this.context = {
      directory: repo.root,
      client: {
        session: { get: async ({ path }) => ({ data: this.stored.get(path.id) }) },
        tui: { showToast: async ({ body }) => this.toasts.push(body.message) },
      },
    };
    this.hooks = hooksFor(this.context, ['orch', 'mcp'], async (payload) => {
      this.sent.push(payload);
      return JSON.parse(runHook(hostNamed(host).hooks, JSON.stringify(payload), repo.env, repo.root) || '{}');
    });
  }

  /** Like the client, it does not wait for the plugin. */
  emit(name: string, sessionID: string, change = (_properties) => {}) {
    const event = captured(this.host, name).input;
    event.properties.sessionID = sessionID;
    change(event.properties);
    void this.hooks.event({ event });
  }

  create({ attended = false, parentID = undefined } = {}) {
    const id = newSession();
    this.emit(parentID ? '30' : '01', id, ({ info }) => {
      Object.assign(info, { id, parentID }, attended && { permission: undefined });
      this.stored.set(id, info);
    });
    return id;
  }

  /** Gives what the model is sent: the system prompt's additions, then the message. */
  async prompt(sessionID: string, typed?: string) {
    const { input, output } = captured(this.host, '02');
    if (typed) output.parts[0].text = typed;
    await this.hooks['chat.message']({ ...input, sessionID }, output);
    const system = [];
    await this.hooks['experimental.chat.system.transform']({ sessionID }, { system });
    return [...system, ...output.parts.map(({ text }) => text)].join('\n');
  }

  /** Gives what the model is told. `work` gives the tool's result or throws, and does not run on a denial. */
  async call(sessionID: string, tool: string, args, work = (_args): unknown => ({ output: 'ok' })) {
    const input = { ...captured(this.host, '03').input, tool, sessionID, callID: `call_${randomUUID().slice(0, 8)}` };
    let result: { output?: string; content?: { text: string }[] };
    try {
      await this.hooks['tool.execute.before'](input, { args });
      result = await work(args);
    } catch ({ message }) {
      this.emit('06', sessionID, ({ part }) => {
        Object.assign(part, input);
        Object.assign(part.state, { input: args, error: message });
      });
      return message;
    }
    await this.hooks['tool.execute.after']({ ...input, args }, result);
    return result.output ?? result.content.map(({ text }) => text).join('\n\n');
  }

  async idle(sessionID: string) {
    await this.hooks.event({ event: { ...captured(this.host, '38').input, properties: { sessionID } } });
  }
}
