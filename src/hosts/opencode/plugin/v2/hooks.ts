import type { Command } from '../command.js';
import { guarded } from '../guard.js';
import type { Context } from './client.js';
import { addServer } from './mcp.js';
import { beforeRequest, beforeStop, EVENTS, onEvent, onPrompt } from './session-hooks.js';
import { type State, stateOf } from './state.js';
import { afterCall, beforeCall, beforeShell } from './tool-hooks.js';

/** Registers the hooks, which act only while `isOn` holds. Gives what ends them, once all that was sent is answered. */
export async function register(
  context: Context,
  server: string[],
  command: Command,
  isOn: () => boolean,
): Promise<() => Promise<void>> {
  const state = stateOf(context, command);
  const hook = <Input>(handle: (state: State, input: Input) => unknown): ((input: Input) => Promise<void>) =>
    guarded((input) => isOn() && handle(state, input));

  await context.mcp.transform((servers) => void hook(() => addServer(servers, server))(undefined));
  await context.session.hook('prompt', hook(onPrompt));
  await context.session.hook('context', hook(beforeRequest));
  await context.session.hook('experimental.idle', hook(beforeStop));
  await context.tool.hook('execute.before', hook(beforeCall));
  await context.tool.hook('execute.after', hook(afterCall));
  await context.shell.hook('create.before', hook(beforeShell));

  const ending = new AbortController();
  const handling = new Set<Promise<unknown>>();
  const listen = guarded(async () => {
    for await (const event of context.event.subscribe({ types: EVENTS, signal: ending.signal })) {
      // Not awaited: one session's event must not wait for another's, or a later hook would overtake it.
      const handled: Promise<unknown> = hook(onEvent)(event).then(() => handling.delete(handled));
      handling.add(handled);
    }
  });
  void listen();
  return async () => {
    ending.abort();
    await Promise.all(handling);
    await state.relay.drain();
  };
}
