import type { Step } from '../../engine/middleware.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { toPosix } from '../../platform/project.js';

const OWN_FILES = /(^|\/)(\.orchestration|\.git\/(worktrees\/[^/]+\/)?orch(-\w+)?|\.git\/info\/exclude)(\/|$)/i;
/** The user's plugins and receipt, and the folder through which servers answer hooks. */
const USER_FILES = /\/(\.local\/share|\.cache)\/orch(\/|$)/i;

/** The ledger, the registry, the scopes, and the files that wire `orch` into the host. */
export function isProtected({ dialect }: Step, { absolute, path }: Place): boolean {
  const spelled = toPosix(absolute);
  const isWiring = dialect.wiringFiles.some((file) => spelled.toLowerCase().endsWith(`/${file}`));
  return (
    isWiring ||
    (path === undefined && USER_FILES.test(spelled)) ||
    OWN_FILES.test(path ?? (spelled.includes('/.git/') ? spelled : ''))
  );
}
