import type { Wiring } from '../../protocol.js';
import { isInProject, launchOf, movedNotice } from '../launch.js';
import { Supervisor } from '../supervisor.js';
import type { Context } from './client.js';
import { type Hooks, hooksFor, tell } from './hooks.js';
import { unlessProjectHas } from './user.js';

/** The plugin as OpenCode 1 and Kilo start it, once for each folder. */
export async function server(context: Context, wiring: Wiring): Promise<Partial<Hooks>> {
  if (wiring.user && !isInProject(context.directory)) return {};
  const launch = await launchOf(wiring);
  if (!launch) {
    const notice = movedNotice(wiring);
    if (notice) tell(context, notice);
    return {};
  }
  const supervisor = new Supervisor(launch, context.directory);
  const hooks = hooksFor(
    context,
    launch.server,
    (payload) => supervisor.answer(payload),
    () => supervisor.release(),
  );
  return wiring.user ? unlessProjectHas(hooks, wiring.host) : hooks;
}
