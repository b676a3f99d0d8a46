import type { Wiring } from '../protocol.js';
import type { Context } from './client.js';
import { commandOf, isInstalled } from './command.js';
import { type Hooks, hooksFor, tell } from './hooks.js';

declare const WIRING: Wiring;

/** The client calls every export as a plugin, so this is the only one. */
export async function Orch(context: Context): Promise<Partial<Hooks>> {
  if (isInstalled(WIRING)) return hooksFor(context, WIRING.server, commandOf(WIRING, context.directory));
  if (!WIRING.shared) tell(context, 'orch or Node has moved, so nothing is recorded. Run "orch init" again.');
  return {};
}
