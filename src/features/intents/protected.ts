import type { Step } from '../../engine/middleware.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { toPosix } from '../../platform/project.js';

const OWN_FILES = /(^|\/)(\.orchestration|\.git\/(worktrees\/[^/]+\/)?orch(-\w+)?|\.git\/info\/exclude)(\/|$)/i;
/** The user's plugins and receipt, and the folder through which servers answer hooks. */
const USER_FILES = /\/(\.local\/share|\.cache)\/orch(\/|$)/i;

/** Wherever it lies, since the main checkout's holds in linked work trees too. */
export const LOCAL_REGISTRY = /(^|\/)\.orchestration\/hook_registry\.local\.json$/i;

/** The ledger, the registry, the scopes, and the files that wire `orch` into the host. */
export function isProtected({ dialect }: Step, { absolute, path }: Place): boolean {
  const spelled = toPosix(absolute);
  const isWiring = dialect.wiringFiles.some((file) => spelled.toLowerCase().endsWith(`/${file}`));
  return (
    isWiring ||
    LOCAL_REGISTRY.test(spelled) ||
    (path === undefined && USER_FILES.test(spelled)) ||
    OWN_FILES.test(path ?? (spelled.includes('/.git/') ? spelled : ''))
  );
}
