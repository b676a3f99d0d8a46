import type { Wiring } from '../../protocol.js';
import { guarded } from '../guard.js';
import { isInProject, launchOf, movedNotice } from '../launch.js';
import { Supervisor } from '../supervisor.js';
import type { Context } from './client.js';
import { register } from './hooks.js';
import { show } from './notices.js';

/** Where a project's plugin is at work. Every copy of the plugin in the process reads this, whatever its release. */
function claims(): Set<Context['location']> {
  const shared = globalThis as Record<symbol, Set<Context['location']> | undefined>;
  const key = Symbol.for('orch.claims');
  shared[key] ??= new Set();
  return shared[key];
}

/** Asked at each hook: a service outlives `orch init` and `uninstall`, and loads and drops plugins as their files change. */
function isUsersTurn(directory: string): boolean {
  return ![...claims()].some((claim) => claim.directory === directory) && isInProject(directory);
}

async function tellOnce(context: Context, notice: string, isOn: () => boolean): Promise<void> {
  let isTold = false;
  const tell = guarded(async ({ sessionID }: { sessionID: string }) => {
    if (isTold || !isOn()) return;
    isTold = true;
    await show(context, sessionID, notice);
  });
  await context.session.hook('prompt', tell);
}

/** The plugin as OpenCode 2 starts it, once for each folder. Gives what ends it. */
export async function setup(context: Context, wiring: Wiring): Promise<(() => Promise<void>) | undefined> {
  // OpenCode 1 and Kilo call this too, with a context that has no hooks for tools.
  if (typeof context.tool?.hook !== 'function') return undefined;
  const { directory } = context.location;
  const isOn = (): boolean => !wiring.user || isUsersTurn(directory);
  const launch = await launchOf(wiring);
  if (!launch) {
    const notice = movedNotice(wiring);
    if (notice) await tellOnce(context, notice, isOn);
    return undefined;
  }
  const supervisor = new Supervisor(launch, directory);
  const end = await register(context, launch.server, (payload) => supervisor.answer(payload), isOn);
  const claim = { directory };
  if (!wiring.user) claims().add(claim);
  return async () => {
    claims().delete(claim);
    await end();
    supervisor.release();
  };
}
