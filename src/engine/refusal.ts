import type { ToolRefused } from '../events/types.js';
import type { CallStep, Outcome } from './middleware.js';
import { isSettled } from './session.js';

type Grounds = Omit<ToolRefused, 'v' | 'id' | 'at' | 'session' | 'seq' | 'agent' | 'type' | 'callId' | 'tool'>;

/** Objects to the pending call. `message` says why, and the one step that gets past it. */
export function refuse(
  { signal, session, dialect, events }: CallStep<'pre'>,
  grounds: Grounds,
  message: string,
): Outcome {
  const { call, agent } = signal;
  const action = grounds.action === 'ask' && !dialect.canAskApproval ? 'deny' : grounds.action;
  // Only a denial ends a call. The repeat of one that was let through shows in its request being on record already.
  const repeated = isSettled(session, agent, call.id) || (signal.retried && action !== 'deny' && events.length === 0);
  return {
    events: repeated ? [] : [{ type: 'tool.refused', agent, callId: call.id, tool: call.tool, ...grounds, action }],
    ...(action === 'warn' ? { context: message } : { block: { kind: action, reason: message } }),
  };
}
