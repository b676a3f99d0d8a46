import type { Wiring } from '../protocol.js';
import type { Context } from './client.js';
import { type Hooks, hooksFor, tell } from './hooks.js';
import { launchOf } from './launch.js';
import { Supervisor } from './supervisor.js';
import { isInProject, unlessProjectHas } from './user.js';

declare const WIRING: Wiring;

/** The client calls every export as a plugin, so this is the only one. */
export async function Orch(context: Context): Promise<Partial<Hooks>> {
  const { host, shared, user } = WIRING;
  if (user && !isInProject(context.directory)) return {};
  const launch = await launchOf(WIRING);
  if (!launch) {
    const init = user ? 'orch init --user' : 'orch init';
    if (!shared) tell(context, `orch or Node has moved, so nothing is recorded. Run "${init}" again.`);
    return {};
  }
  const supervisor = new Supervisor(launch, context.directory);
  const hooks = hooksFor(
    context,
    launch.server,
    (payload) => supervisor.answer(payload),
    () => supervisor.release(),
  );
  return user ? unlessProjectHas(hooks, host) : hooks;
}
