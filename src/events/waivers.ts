import type { InSession } from './envelope.js';
import type { Name, Paths } from './values.js';

/** The gate let a call at files outside the scope, since it resolves a conflict or undoes the session's own change. */
export interface ScopeWaived extends Omit<InSession, 'v'> {
  v: 2;
  type: 'scope.waived';
  callId: Name;
  files: Paths;
}
