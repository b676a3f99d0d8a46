/** How the user's plugin gives way to a project's, since the client loads both. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stringsOf } from '../../../../platform/json.js';
import { type Flavour, pluginFile, type Wiring } from '../../protocol.js';
import { isInstalled, launchOf } from '../launch.js';
import type { Config } from './client.js';
import type { Hooks } from './hooks.js';

/** Tells from the file, since a plugin of release 1 says nothing of itself. It has no child, and seeks no other Node. */
async function isAtWork(url: string): Promise<boolean> {
  try {
    const line = /^const WIRING = (.*);\r?$/m.exec(readFileSync(fileURLToPath(url), 'utf8'));
    const wiring: Wiring = JSON.parse(line?.[1] ?? '');
    return 'child' in wiring ? (await launchOf(wiring)) !== undefined : isInstalled(wiring);
  } catch {
    return false;
  }
}

/** Goes by what the client has loaded, as a project's plugins can be switched off. */
async function hasProjectPlugin(config: Config | undefined, host: Flavour): Promise<boolean> {
  const urls = stringsOf(config?.plugin?.flat()).filter((url) => url.endsWith(`/${pluginFile(host)}`));
  return (await Promise.all(urls.map(isAtWork))).includes(true);
}

/**
 * Gives way to a project's plugin, from `config` on, which the client calls first. Both cannot run and leave the engine
 * to drop repeats, since the second is passed a result that the first has added to.
 */
export function unlessProjectHas(hooks: Hooks, host: Flavour): Partial<Hooks> {
  let givesWay = false;
  const entries = Object.entries(hooks).map(([name, hook]: [string, (...args: unknown[]) => Promise<void>]) => [
    name,
    async (...args: unknown[]): Promise<void> => {
      if (name === 'config') givesWay = await hasProjectPlugin(args[0] as Config | undefined, host);
      if (!givesWay) await hook(...args);
    },
  ]);
  return Object.fromEntries(entries);
}
