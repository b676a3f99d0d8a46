/** Who is at work in this clone, for a person, a model, and whoever selects an intent. */
import type { Context, Listener } from '../../engine/feature.js';
import { isSwitchedOff } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { unique } from '../../platform/lists.js';
import { type Project, projectAt } from '../../platform/project.js';
import { ago, listed, oneLine } from '../../platform/text.js';
import { Store } from '../../store/index.js';
import { loadIntents } from '../intents/load.js';
import { TITLE, titleOf } from '../recording/title.js';
import { branchIn, leftByCommands, standing } from './changes.js';
import { liveSessions, type Presence, workOf } from './registry.js';
import { nameOf, onBranch } from './wording.js';

const LISTED = { files: 10, holders: 3 };

export interface LiveSession {
  session: string;
  host: string;
  worktree: string;
  branch: string | null;
  intent: string | null;
  /** From the project's root, the latest first. Committed changes count, and undone ones do not. */
  files: string[];
  lastActivity: string;
  title: string;
}

/** The store of the work tree that records a session. */
export function storeOf(here: Store, { root }: Presence): Store {
  return root === here.project.root ? here : new Store(projectAt(root), here.projections);
}

/** The latest to act first. */
export function whoIsLive(here: Store): LiveSession[] {
  const { project } = here;
  const { files } = new DiskWorkspace(project);
  return liveSessions(project, Date.now()).map((presence) => {
    const { session, host, tree, intent } = presence;
    const branch = branchIn(tree, files);
    const changes = workOf(project, session).changes.filter((change) => standing(change, files));
    const store = storeOf(here, presence);
    const title = { ...store.aggregate(TITLE, session), branch, intent };
    return {
      session,
      host,
      worktree: tree,
      branch: branch ?? null,
      intent: intent ?? null,
      files: unique([...changes.map(({ path }) => path).reverse(), ...leftByCommands(files, presence)]),
      lastActivity: new Date(presence.activeAtMs).toISOString(),
      title: titleOf(title, loadIntents(store.project).intents.all),
    };
  });
}

/** Lines that are safe to print. */
export function describeWho(project: Project, sessions: readonly LiveSession[]): string[] {
  const blocks = sessions.flatMap((one) => [
    '',
    `${nameOf(one)}, active ${ago(one.lastActivity)}, in ${one.worktree}`,
    ...(one.title ? [`  ${one.title}`] : []),
    `  Changed: ${listed(one.files, LISTED.files) || 'nothing'}`,
  ]);
  const off = isSwitchedOff(project) ? ['orch is switched off here, so it sees no new session or change.'] : [];
  return [...(blocks.length > 0 ? blocks.slice(1) : ['No session is live in this clone.']), ...off].map(oneLine);
}

/** The other live sessions that hold the intent which has just been selected. */
export function otherHolders({ project }: Context, { intent, session }: Listener): string[] {
  if (intent === undefined) return [];
  const holders = liveSessions(project, Date.now())
    .filter((one) => (session === undefined ? !one.selecting : one.session !== session))
    .filter((one) => one.intent === intent || one.subagentIntents.includes(intent));
  if (holders.length === 0) return [];
  const { files } = new DiskWorkspace(project);
  const names = holders.map((one) =>
    project.repository ? `${nameOf(one)} ${onBranch(branchIn(one.tree, files))}` : nameOf(one),
  );
  return [oneLine(`Also held by ${listed(names, LISTED.holders)}. "orch who" lists the files changed there.`)];
}
