import { stringsOf } from '../../../../platform/json.js';
import { CHILD_FAILED } from '../../protocol.js';
import type { Session } from '../sessions.js';
import { shellIn } from '../shell.js';
import type { BusEvent, SessionHooks } from './client.js';
import { withoutNotices } from './notices.js';
import type { State } from './state.js';
import { endCalls } from './tool-hooks.js';

export async function onPrompt(state: State, { sessionID, prompt, delivery }: SessionHooks['prompt']): Promise<void> {
  const { context, sessions, relay, notices } = state;
  const session = await sessions.get(sessionID);
  if (session.parent) return relay.introduce(session);
  // `run` marks neither its session nor its prompt, but only an editor sends a list of the agents that were mentioned.
  session.attended = Array.isArray(prompt.agents);
  const [{ context: text }] = await Promise.all([
    // The command reads only what was typed. The rest may hold whole files and images.
    relay.send(session, { hook: 'prompt', input: { sessionID, prompt: { text: prompt.text } } }),
    state.serverReady(),
  ]);
  if (text) await context.session.synthetic({ sessionID, text, delivery, resume: false });
  await notices.flush(sessionID);
}

export async function beforeRequest(state: State, request: SessionHooks['context']): Promise<void> {
  const { sessionID, model, system, messages, tools } = request;
  const session = await state.sessions.get(sessionID);
  session.model = model.id;
  session.attended &&= tools.question !== undefined;
  if (tools.shell) state.shell = shellIn(tools.shell.description);
  state.working.add(sessionID);
  state.relay.introduce(session);
  await state.relay.drain();
  if (session.briefing) system.push({ type: 'text', text: session.briefing });
  request.messages = withoutNotices(messages);
}

export async function beforeStop(state: State, input: SessionHooks['experimental.idle']): Promise<void> {
  const session = await state.sessions.get(input.sessionID);
  // This hook can overtake the event with a subagent's report, so its stop is taken from the events too.
  if (session.parent) return;
  state.working.delete(session.id);
  session.held.length = 0;
  const { deny, context } = await state.relay.send(session, { hook: 'experimental.idle', input });
  if (!deny) return;
  const text = stringsOf(deny, context).join('\n\n');
  await state.context.session.synthetic({ sessionID: session.id, text, description: deny });
}

async function reportFailure({ sessions, relay }: State, parentId: string, childSessionID: string): Promise<void> {
  const parent = await sessions.get(parentId);
  const reply = await relay.send(parent, { hook: CHILD_FAILED, input: { sessionID: parentId, childSessionID } });
  parent.held.push(...stringsOf(reply.context));
}

/** Passes on the stops that `beforeStop` did not: it misses a failure or an interruption, and earlier clients lack it. */
async function afterStop(state: State, session: Session, { type }: BusEvent): Promise<void> {
  const { id: sessionID, parent } = session;
  if (state.working.delete(sessionID)) {
    await Promise.all([
      endCalls(state, session),
      parent && type !== 'session.execution.succeeded' && reportFailure(state, parent, sessionID),
    ]);
    session.held.length = 0;
    await state.relay.send(session, { hook: 'event', input: { type, data: { sessionID } } });
  }
  await state.notices.flush(sessionID);
}

type Listener = (state: State, session: Session, event: BusEvent) => unknown;

const LISTENERS: Record<string, Listener> = {
  'session.text.ended': (_, session, { data }) => {
    session.saidChars = data.text?.length ?? 0;
  },
  'session.tool.failed': (state, session, { data: { id, error, metadata } }) =>
    id && endCalls(state, session, id, { error, metadata }),
  'session.compaction.ended': ({ relay }, session, { type }) =>
    session.parent ?? relay.announce(session, { hook: 'event', input: { type, data: { sessionID: session.id } } }),
  'session.execution.succeeded': afterStop,
  'session.execution.failed': afterStop,
  'session.execution.interrupted': afterStop,
};

export const EVENTS: readonly string[] = Object.keys(LISTENERS);

/** One process can serve many folders, and tells each of them of the others' sessions. */
export async function onEvent(state: State, event: BusEvent): Promise<void> {
  if (event.location && event.location.directory !== state.context.location.directory) return;
  const session = await state.sessions.find(event.data.sessionID);
  if (session) await LISTENERS[event.type]?.(state, session, event);
}
