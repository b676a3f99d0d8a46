/** Which branch a session works on. */
import { MASK } from '../../analysis/secrets/mask.js';
import type { BranchEntered } from '../../events/types.js';
import { pushCapped } from '../../platform/lists.js';
import type { SessionProjection } from '../../store/index.js';

const MOST_SUBAGENTS = 32;

/** Stands for a detached HEAD. Git allows no branch of this name. */
export const DETACHED = 'HEAD';

export interface Branches {
  /** The main agent's branch, or `DETACHED`. Absent without git, and in sessions that an older release recorded. */
  current?: string;
  /** The `seq` of the latest change. */
  seq: number;
  /** Subagents that have entered a branch themselves, as in a work tree of their own. */
  subagents: { agent: string; branch: string }[];
}

export function enter(state: Branches, { agent, branch = DETACHED, seq }: BranchEntered): Branches {
  state.seq = seq;
  if (agent === undefined) state.current = branch;
  else {
    state.subagents = state.subagents.filter((one) => one.agent !== agent);
    pushCapped(state.subagents, { agent, branch }, MOST_SUBAGENTS);
  }
  return state;
}

export const BRANCHES: SessionProjection<Branches> = {
  over: 'session',
  name: 'branches',
  initial: () => ({ seq: 0, subagents: [] }),
  evolve: (state, event) => (event.type === 'branch.entered' ? enter(state, event) : state),
};

/** A subagent is on the main agent's branch until it enters another. */
export function currentBranch({ current, subagents }: Branches, agent?: string): string | undefined {
  return subagents.find((one) => one.agent === agent)?.branch ?? current;
}

/** Whether `stored` is how the ledger holds the branch `name`, which it may have masked or cut short. */
export function isSameBranch(stored: string, name: string): boolean {
  const [first = '', ...later] = stored.replace(/…$/, MASK).split(MASK);
  const last = later.at(-1);
  return last === undefined ? stored === name : name.startsWith(first) && name.endsWith(last);
}
