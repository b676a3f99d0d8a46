/** What the person has trusted, read from the client's own config and never written. */
import { join } from 'node:path';
import { readText } from '../../platform/files.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import type { Environment } from '../host.js';
import { isOurHandler } from '../install/wiring.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export const TRUST_HOOKS = 'approve the hooks of orch in /hooks. Until then it skips them without a word.';

export function codexHome(env: Environment, home: string): string {
  return env.CODEX_HOME || join(home, '.codex');
}

/** The body of the table `[name."key"]`, in the layout that the client writes. */
function tableOf(config: string, name: string, key: string): string {
  const headers = [`${name}.${JSON.stringify(key)}]`, `${name}.'${key}']`];
  return config.split(/^\s*\[/m).find((table) => headers.some((header) => table.startsWith(header))) ?? '';
}

/** The client files a handler's review under its path, event and position. */
function keysOfOurHandlers(path: string): string[] {
  const { hooks } = objectOf(parseOrUndefined(readText(path, MAX_FILE_BYTES) ?? ''));
  return Object.entries(objectOf(hooks)).flatMap(([event, groups]) =>
    arrayOf(groups).flatMap((group, index) => {
      const position = arrayOf(objectOf(group).hooks).findIndex(isOurHandler);
      return position < 0 ? [] : [`${path}:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${index}:${position}`];
    }),
  );
}

/** A review of an older definition passes for a current one: only the client can check its hash. */
export function untrusted(top: string, home: string): string | undefined {
  const config = readText(join(codexHome(process.env, home), 'config.toml'), MAX_FILE_BYTES) ?? '';
  if (!/^\s*trust_level\s*=\s*["']trusted["']/m.test(tableOf(config, 'projects', top)))
    return `Start Codex here, trust the project, then ${TRUST_HOOKS}`;
  const reviewed = keysOfOurHandlers(join(top, '.codex', 'hooks.json'))
    .map((key) => tableOf(config, 'hooks.state', key))
    .every((state) => /^\s*trusted_hash\s*=/m.test(state) && !/^\s*enabled\s*=\s*false/m.test(state));
  return reviewed ? undefined : `Start Codex here and ${TRUST_HOOKS}`;
}
