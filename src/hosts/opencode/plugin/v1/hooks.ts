import { arrayOf, type JsonObject, objectOf, stringsOf } from '../../../../platform/json.js';
import { SESSION_VARIABLE } from '../../protocol.js';
import type { Command } from '../command.js';
import { Denial, guarded } from '../guard.js';
import { Relay } from '../relay.js';
import { type Facts, Sessions, takeText } from '../sessions.js';
import { shellIn } from '../shell.js';
import type { BusEvent, CallInput, CallOutput, Config, Context, Prompt } from './client.js';

const TOAST_MS = 10_000;

export interface Hooks {
  config(config: Config): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: Prompt): Promise<void>;
  'experimental.chat.system.transform'(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  'shell.env'(input: { sessionID?: string }, output: { env: Record<string, string> }): Promise<void>;
  'tool.definition'(input: { toolID: string }, output: { description: string }): Promise<void>;
  'tool.execute.before'(input: CallInput, output: { args: JsonObject }): Promise<void>;
  'tool.execute.after'(input: CallInput, output: CallOutput | undefined): Promise<void>;
  dispose(): Promise<void>;
}

/** Not awaited: while plugins load, the client answers no request. */
export function tell({ client }: Context, message: string): void {
  void guarded(() => client.tui.showToast({ body: { message, variant: 'info', duration: TOAST_MS } }))();
}

/** `run` starts its sessions with a rule against questions. */
function factsOf(info: JsonObject): Facts {
  const rule = arrayOf(info.permission).findLast((one) => objectOf(one).permission === 'question');
  return { attended: objectOf(rule).action !== 'deny' };
}

/** `release` ends what `command` keeps running. One client can open and close many projects. */
export function hooksFor(context: Context, server: string[], command: Command, release?: () => void): Hooks {
  const sessions = new Sessions(async (id) => (await context.client.session.get({ path: { id } })).data, factsOf);
  let shell = shellIn('');
  const relay = new Relay(command, { cwd: context.directory }, (message) => tell(context, message));

  /** The client reports every streamed word. Only a session's edges and failed calls are passed on. */
  async function onEvent({ event }: { event: BusEvent }): Promise<void> {
    const { sessionID, info, part } = event.properties;
    const call = { hook: 'event', input: event, shell };
    if (!sessionID) return;
    if (event.type === 'session.created') await relay.announce(await sessions.get(sessionID, info), call);
    else if (event.type === 'session.compacted') {
      const session = await sessions.get(sessionID);
      if (!session.parent) await relay.announce(session, call);
    } else if (event.type === 'session.idle') {
      const session = await sessions.get(sessionID);
      session.held.length = 0;
      await relay.send(session, call);
    } else if (part?.type === 'text') (await sessions.get(sessionID)).saidChars = part.text?.length ?? 0;
    else if (part?.callID && part.state?.status === 'error') {
      const session = await sessions.get(sessionID);
      if (session.running.delete(part.callID))
        session.held.push(...stringsOf((await relay.send(session, call)).context));
    }
  }

  return {
    config: guarded((config) => {
      config.mcp = { orch: { type: 'local', command: server }, ...config.mcp };
    }),

    event: guarded(onEvent),

    'chat.message': guarded(async (input, { message, parts }) => {
      const session = await sessions.get(input.sessionID);
      session.model = message.model?.modelID;
      if (session.parent && session.announced) return;
      // The command reads only what was typed. Other parts may hold whole files and images.
      const output = {
        parts: parts.map(({ type, synthetic, text }) => ({ type, synthetic, text: synthetic ? undefined : text })),
      };
      const { context: text } = await relay.send(session, { hook: 'chat.message', input, output });
      const last = parts.at(-1);
      if (!text || !last) return;
      // Parts are ordered by id.
      const { id, sessionID, messageID } = last;
      parts.push({ id: `${id}orch`, sessionID, messageID, type: 'text', text, synthetic: true });
    }),

    'experimental.chat.system.transform': guarded(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const session = await sessions.get(sessionID);
      await relay.drain();
      system.push(...stringsOf(session.briefing));
    }),

    'shell.env': guarded(({ sessionID }, { env }) => {
      if (sessionID) env[SESSION_VARIABLE] = sessionID;
    }),

    'tool.definition': guarded(({ toolID }, { description }) => {
      if (toolID === 'bash') shell = shellIn(description);
    }),

    'tool.execute.before': guarded(async (input, output) => {
      const session = await sessions.get(input.sessionID);
      const reply = await relay.send(session, { hook: 'tool.execute.before', input, output, shell });
      if (reply.deny) throw new Denial(reply.deny, takeText(session, reply.context));
      session.running.add(input.callID);
      session.held.push(...stringsOf(reply.context));
      // The client keeps its own reference to the arguments.
      Object.assign(output.args, reply.args);
    }),

    'tool.execute.after': guarded(async (input, result) => {
      const session = await sessions.get(input.sessionID);
      session.running.delete(input.callID);
      const content = result?.content?.filter(({ type }) => type === 'text');
      const output = { output: result?.output, metadata: result?.metadata, isError: result?.isError, content };
      const reply = await relay.send(session, { hook: 'tool.execute.after', input, output, shell });
      const text = result && takeText(session, reply.context);
      if (!result || !text) return;
      if (result.content) result.content.push({ type: 'text', text });
      else result.output = stringsOf(result.output, text).join('\n\n');
    }),

    dispose: guarded(async () => {
      await relay.drain();
      release?.();
    }),
  };
}
