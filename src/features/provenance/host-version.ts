/** Notes the host's version beside a session's first change, for the Agent Trace export. */
import type { Middleware, Outcome } from '../../engine/middleware.js';
import type { SessionProjection } from '../../store/index.js';

export const HOST_VERSION: SessionProjection<{ version?: string }> = {
  over: 'session',
  name: 'host-version',
  initial: () => ({}),
  evolve: (state, event) => (event.type === 'host.identified' ? { version: event.version } : state),
};

export const noteHostVersion: Middleware = {
  name: 'provenance',
  stage: 'describe',

  post({ signal: { hostVersion: version, agent }, details, stateOf }): Outcome | undefined {
    if (!version || !details.changes || stateOf(HOST_VERSION).version === version) return undefined;
    return { events: [{ type: 'host.identified', agent, version }] };
  },
};
