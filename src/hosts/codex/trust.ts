/** What the person has trusted, read from the client's own config and never written. */
import { join, resolve } from 'node:path';
import { readText } from '../../platform/files.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import { projectAt } from '../../platform/project.js';
import { mainCheckout } from '../../platform/work-trees.js';
import type { Environment, Setup } from '../host.js';
import { isOurHandler } from '../install/wiring.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export const TRUST_HOOKS = 'approve the hooks of orch in /hooks. Until then it skips them without a word.';

export function codexHome(env: Environment, home: string): string {
  return resolve(env.CODEX_HOME || join(home, '.codex'));
}

/** In a linked work tree that has a `.codex` folder, the client takes the hooks from the main checkout's. */
export function hooksTop(top: string): string {
  return mainCheckout(projectAt(top))?.root ?? top;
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
export function untrusted({ top, home, env, scope }: Setup): string | undefined {
  const folder = codexHome(env, home);
  const config = readText(join(folder, 'config.toml'), MAX_FILE_BYTES) ?? '';
  const isTrusted = (dir: string): boolean =>
    /^\s*trust_level\s*=\s*["']trusted["']/m.test(tableOf(config, 'projects', dir));
  const main = hooksTop(top);
  if (scope === 'project' && ![top, main].some(isTrusted))
    return `Start Codex here, trust the project, then ${TRUST_HOOKS}`;
  const reviewed = keysOfOurHandlers(join(scope === 'user' ? folder : join(main, '.codex'), 'hooks.json'))
    .map((key) => tableOf(config, 'hooks.state', key))
    .every((state) => /^\s*trusted_hash\s*=/m.test(state) && !/^\s*enabled\s*=\s*false/m.test(state));
  return reviewed ? undefined : `Start Codex here and ${TRUST_HOOKS}`;
}
