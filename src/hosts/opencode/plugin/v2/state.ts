import { type JsonObject, objectOf, stringOf } from '../../../../platform/json.js';
import { lazy } from '../../../../platform/lists.js';
import type { Command } from '../command.js';
import { guarded } from '../guard.js';
import { Relay } from '../relay.js';
import { type Facts, Sessions } from '../sessions.js';
import type { Context } from './client.js';
import { awaitServer } from './mcp.js';
import { Notices } from './notices.js';
import { OpenCalls } from './open-calls.js';

/** What the hooks of one folder share. */
export interface State {
  context: Context;
  sessions: Sessions;
  relay: Relay;
  calls: OpenCalls;
  notices: Notices;
  /** The sessions whose agent has worked since its last stop was passed on. */
  working: Set<string>;
  shell?: string;
  /** Waits for the MCP server's tools, once and briefly. Never rejects. */
  serverReady(): Promise<void>;
}

/** Only a prompt tells whether a person is there. */
function factsOf({ time, agent, model }: JsonObject): Facts {
  const { created, busy, idle } = objectOf(time);
  const isNew = created !== undefined && (busy ?? idle) === undefined;
  return { attended: false, isNew, agent: stringOf(agent), model: stringOf(objectOf(model).id) };
}

export function stateOf(context: Context, command: Command): State {
  const notices = new Notices(context);
  const place = { cwd: context.location.directory, major: 2, isService: process.argv.includes('--service') } as const;
  return {
    context,
    sessions: new Sessions((sessionID) => context.session.get({ sessionID }), factsOf),
    relay: new Relay(command, place, (notice, { id, parent }) => notices.add(parent ?? id, notice)),
    calls: new OpenCalls(),
    notices,
    working: new Set(),
    serverReady: lazy(guarded(() => awaitServer(context))),
  };
}
