import { pluginId, type Wiring } from '../protocol.js';
import type { Context as FirstContext } from './v1/client.js';
import { server } from './v1/server.js';
import type { Context as SecondContext } from './v2/client.js';
import { setup } from './v2/setup.js';

declare const WIRING: Wiring;

/** OpenCode 1 and Kilo take their hooks from `server`, and OpenCode 2 from `setup`. */
export default {
  id: pluginId(WIRING.user === true),
  server: (context: FirstContext): ReturnType<typeof server> => server(context, WIRING),
  setup: (context: SecondContext): ReturnType<typeof setup> => setup(context, WIRING),
};
