import { objectOf, stringsOf } from '../../../../platform/json.js';
import { SESSION_VARIABLE } from '../../protocol.js';
import { Denial } from '../guard.js';
import { type Session, takeText } from '../sessions.js';
import type { Part, ShellHooks, ToolHooks } from './client.js';
import type { OpenCall } from './open-calls.js';
import type { State } from './state.js';

const INTERRUPTED = { error: { type: 'aborted' } };

export async function beforeCall(state: State, event: ToolHooks['execute.before']): Promise<void> {
  const { sessions, relay, calls, notices, shell } = state;
  const session = await sessions.get(event.sessionID);
  const open = calls.identify(event);
  const reply = await relay.send(session, { hook: 'execute.before', input: open.call, shell });
  if (reply.deny) {
    await notices.flush(session.id);
    // A script may swallow the error, so what was held waits for the script's own result.
    throw new Denial(reply.deny, open.isInScript ? (reply.context ?? '') : takeText(session, reply.context));
  }
  session.held.push(...stringsOf(reply.context));
  if (Object.keys(reply.args ?? {}).length > 0) {
    event.input = { ...objectOf(event.input), ...reply.args };
    open.call.input = event.input;
  }
  calls.add(open);
}

/** Text for the model is held, since this call may have no result that the model sees. */
async function end({ relay, calls, shell }: State, session: Session, open: OpenCall, outcome: object): Promise<void> {
  if (!calls.close(open)) return;
  const reply = await relay.send(session, { hook: 'execute.after', input: { ...open.call, ...outcome }, shell });
  session.held.push(...stringsOf(reply.context));
}

/** Ends the session's open calls, or those with one id of the client's. Without a `failure` they were interrupted. */
export async function endCalls(
  state: State,
  session: Session,
  id?: string,
  failure: object = INTERRUPTED,
): Promise<void> {
  const open = state.calls.under(session.id, id).toReversed();
  await Promise.all(open.map((one) => end(state, session, one, one.isInScript ? INTERRUPTED : failure)));
}

export async function afterCall(state: State, event: ToolHooks['execute.after']): Promise<void> {
  const { result, error } = event;
  const session = await state.sessions.get(event.sessionID);
  // The plugin may have been loaded anew since the call began.
  const open = state.calls.find(event) ?? state.calls.add(state.calls.identify(event));
  if (!result) {
    // An event says better why a call failed, but there is none for a script's calls.
    if (open.isInScript) await end(state, session, open, { error: { message: error?.message } });
    return;
  }
  const parts: Part[] =
    typeof result.content === 'string' ? [{ type: 'text', text: result.content }] : (result.content ?? []);
  const content = parts.filter(({ type }) => type === 'text');
  await end(state, session, open, { result: { content, metadata: result.metadata } });
  if (open.isInScript) return;
  await endCalls(state, session, event.id);
  await state.notices.flush(session.id);
  // Without content the model is shown the tool's output, which added content would replace.
  const text = parts.length > 0 && takeText(session, undefined);
  if (text) event.result = { ...result, content: [...parts, { type: 'text', text: `\n${text}` }] };
}

/** This hook names no session, and also runs for a person's own commands. */
export function beforeShell({ calls }: State, { command, env }: ShellHooks['create.before']): void {
  const session = calls.sessionRunning(command);
  if (session) env[SESSION_VARIABLE] = session;
}
