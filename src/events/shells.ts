import type { InSession } from './envelope.js';
import type { Name } from './values.js';

/** The call's command is not for a POSIX shell. It comes just before the call's `tool.requested`. */
export interface ShellIdentified extends Omit<InSession, 'v'> {
  v: 2;
  type: 'shell.identified';
  callId: Name;
  syntax: 'powershell';
}

/** The syntax of a call's command, given the session's latest `shell.identified`. */
export function syntaxOf(
  { callId }: { callId: string },
  latest: Pick<ShellIdentified, 'callId' | 'syntax'> | undefined,
): ShellIdentified['syntax'] | undefined {
  return latest?.callId === callId ? latest.syntax : undefined;
}
