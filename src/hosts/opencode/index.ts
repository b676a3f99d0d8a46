import type { Host } from '../host.js';
import { adapterOf } from './adapter.js';
import { homeFolder, install, installForUser } from './install.js';
import type { Flavour } from './protocol.js';
import { hooksOff } from './switches.js';

function hostOf(name: Flavour, title: string, signs: string[]): Host {
  const hooks = adapterOf(name);
  return {
    dialect: hooks.dialect,
    title,
    signs,
    instructionFiles: ['AGENTS.md'],
    install: (plan) => install(plan, name),
    installForUser: (plan, env, home) => installForUser(plan, name, env, home),
    homeFolder: (env, home) => homeFolder(name, env, home),
    hooksOff: (setup) => hooksOff(name, setup),
    hooks,
  };
}

export const opencode: Host = hostOf('opencode', 'OpenCode', ['.opencode', 'opencode.json', 'opencode.jsonc']);
/** A fork of OpenCode 1, with the same plugin interface. */
export const kilo: Host = hostOf('kilo', 'Kilo', ['.kilo', '.kilocode', 'kilo.json', 'kilo.jsonc']);
