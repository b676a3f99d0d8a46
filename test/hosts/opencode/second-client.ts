/** Stands in for OpenCode 2: it calls the plugin's hooks with captured payloads, each call's own values put in. */
import { randomUUID } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { opencode } from '../../../src/hosts/opencode/index.js';
import { register } from '../../../src/hosts/opencode/plugin/v2/hooks.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Repo } from '../../support/repo.js';
import { captured, newSession } from './client.js';

export const shape = (name: string) => captured('opencode-2', `${name}.json`);

const textIn = (parts) => parts.map(({ text }) => text).join('\n');

export class SecondClient {
  hooks = new Map();
  servers = new Map();
  /** The sessions that the client can be asked about. */
  stored = new Map();
  /** Every message that the plugin added to a session. */
  added = [];
  /** Ends the plugin. */
  end;
  private readonly bus = new EventEmitter();

  constructor(readonly repo: Repo) {}

  /** The plugin and the hook command both run from source, in this process. */
  static async open(repo: Repo) {
    const client = new SecondClient(repo);
    const command = async (payload) =>
      JSON.parse(runHook(opencode.hooks, JSON.stringify(payload), repo.env, repo.root) || '{}');
    client.end = await register(client.context, ['orch', 'mcp'], command, () => true);
    return client;
  }

  get context() {
    const { bus, servers } = this;
    const hook = async (name, run) => this.hooks.set(name, [...(this.hooks.get(name) ?? []), run]);
    return {
      location: { directory: this.repo.root },
      event: {
        async *subscribe({ signal }) {
          for await (const [event] of on(bus, 'event', { signal })) yield event;
        },
      },
      mcp: {
        list: async () => ({ data: [...servers.keys()].map((name) => ({ name, status: { status: 'connected' } })) }),
        reload: async () => {},
        transform: async (edit) => edit(servers),
      },
      session: {
        hook,
        get: async ({ sessionID }) => this.stored.get(sessionID),
        synthetic: async (message) => this.added.push(message),
      },
      shell: { hook },
      tool: { hook, list: async () => [{ id: 'orch_who' }] },
    };
  }

  get notices(): string[] {
    return this.added.flatMap(({ description }) => description ?? []);
  }

  async fire(name: string, input) {
    for (const run of this.hooks.get(name) ?? []) await run(input);
    return input;
  }

  /** Resolves once a plugin that runs in this process has handled it. */
  async emit(name: string, data, directory = this.repo.root) {
    const event = shape(`event.${name}`);
    this.bus.emit('event', { ...event, location: event.location && { directory }, data: { ...event.data, ...data } });
    await tick();
  }

  create(name = 'new', rest = {}) {
    const id = newSession();
    this.stored.set(id, { ...shape(`session.${name}`), id, ...rest });
    return id;
  }

  request(sessionID: string, { shell = 'bash', messages = [] } = {}) {
    const tools = { question: {}, shell: { description: `Commands run on Linux using ${shell}. Quote paths.` } };
    return this.fire('context', { sessionID, model: { id: 'scripted' }, system: [], messages, tools });
  }

  /** Gives what the plugin has the model told: in the system prompt, then in messages. */
  async prompt(sessionID: string, from = 'run') {
    const known = this.added.length;
    await this.fire('prompt', { ...shape(`prompt.${from}`), sessionID });
    const { system } = await this.request(sessionID);
    return textIn([...system, ...this.added.slice(known)]);
  }

  /** Gives what the model is told. `work` gives the tool's result or throws, and does not run on a denial. */
  async call(sessionID: string, tool: string, input, work = (_call): unknown => ({ content: 'ok' }), scriptId?) {
    const id = scriptId ?? `call_${randomUUID().slice(0, 8)}`;
    const call = { ...shape('before'), tool, sessionID, id, input };
    let result: unknown;
    try {
      await this.fire('execute.before', call);
      result = await work(call);
    } catch (thrown) {
      const { message, type = 'tool.execution' } = thrown;
      if (thrown.constructor === Error)
        await this.fire('execute.after', { ...shape('after.error'), ...call, error: { message } });
      if (!scriptId) await this.emit('tool-failed', { sessionID, id, error: { type, message } });
      return message;
    }
    const { content } = (await this.fire('execute.after', { ...call, status: 'completed', result })).result;
    return Array.isArray(content) ? textIn(content) : content;
  }

  /** Gives why the agent must go on, if it must. */
  async stop(sessionID: string, background = []): Promise<string | undefined> {
    const known = this.added.length;
    await this.fire('experimental.idle', { ...shape('idle'), sessionID, background });
    if (this.added.length === known) return void (await this.emit('succeeded', { sessionID }));
    await this.request(sessionID);
    return textIn(this.added.slice(known));
  }
}
