import type { ToolRefused } from '../events/types.js';
import type { CallStep, Outcome } from './middleware.js';
import { windowOf } from './session.js';

type Grounds = Omit<ToolRefused, 'v' | 'id' | 'at' | 'session' | 'seq' | 'agent' | 'type' | 'callId' | 'tool'>;

/** Objects to the pending call. `message` says why, and the one step that gets past it. */
export function refuse({ signal, session, dialect }: CallStep<'pre'>, grounds: Grounds, message: string): Outcome {
  const { call, agent } = signal;
  const action = grounds.action === 'ask' && !dialect.canAskApproval ? 'deny' : grounds.action;
  const repeated = windowOf(session, agent).settled.includes(call.id);
  return {
    events: repeated ? [] : [{ type: 'tool.refused', agent, callId: call.id, tool: call.tool, ...grounds, action }],
    ...(action === 'warn' ? { context: message } : { block: { kind: action, reason: message } }),
  };
}
