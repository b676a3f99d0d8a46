/** What the person has trusted, read from the client's own config and never written. */
import { join } from 'node:path';
import { readText } from '../../platform/files.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import { projectAt } from '../../platform/project.js';
import { mainCheckout } from '../../platform/work-trees.js';
import type { Setup } from '../host.js';
import { isOurHandler } from '../install/wiring.js';
import { codexHome, MAX_FILE_BYTES, readToml } from './config.js';

export { codexHome };

export const TRUST_HOOKS = 'approve the hooks of orch in /hooks. Until then it skips them without a word.';

/** In a linked work tree that has a `.codex` folder, the client takes the hooks from the main checkout's. */
export function hooksTop(top: string): string {
  return mainCheckout(projectAt(top))?.root ?? top;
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
  const { projects, hooks } = readToml(join(folder, 'config.toml'));
  const isTrusted = (dir: string): boolean => objectOf(objectOf(projects)[dir]).trust_level === 'trusted';
  const main = hooksTop(top);
  if (scope === 'project' && ![top, main].some(isTrusted))
    return `Start Codex here, trust the project, then ${TRUST_HOOKS}`;
  const reviewed = keysOfOurHandlers(join(scope === 'user' ? folder : join(main, '.codex'), 'hooks.json'))
    .map((key) => objectOf(objectOf(objectOf(hooks).state)[key]))
    .every(({ trusted_hash, enabled }) => trusted_hash && enabled !== false);
  return reviewed ? undefined : `Start Codex here and ${TRUST_HOOKS}`;
}
