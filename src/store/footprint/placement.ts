/**
 * Decides whether events go into the work tree, where the next `git add` takes them, or wait out of git's sight.
 * The aims: a commit adds one segment, the tree is clean after it, and events stay with their branch.
 */
import { join } from 'node:path';
import type { LedgerEvent } from '../../events/types.js';
import { isAnyUncommitted } from '../../platform/git-changes.js';
import { temporaryIndex } from '../../platform/git-environment.js';
import { branchOf, checkoutStamp, headCommit, isInHistory, knownBranchOf } from '../../platform/git-head.js';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';
import { hasRoomFor } from '../segments/publish.js';
import { newSegmentName } from '../segments/segments.js';
import { appendToView, gitHasView } from '../segments/view.js';
import { waitingFor } from '../segments/waiting.js';
import type { Cue } from './cue.js';
import { changedIn, type MovedLine } from './moved-lines.js';
import { Mover } from './mover.js';

/** What was true of the work tree at the last append. */
interface Checkout {
  /** While this stays the same, git need not be asked again. */
  stamp: string;
  branch: string;
  commit: string;
  gitHasView?: boolean;
  /** Events wait until there is new work. Calls of this session are none, since it is wrapping up its commit. */
  restsFor?: string;
  /** The agent has committed or pushed, and has changed nothing since. */
  shipped?: boolean;
  /** Events up to this time had waited for the branch, so they never leave it. */
  inheritedUntil?: string;
  /** Segments that were staged since the last commit. */
  staged?: string[];
  /** Those of them that were merged into a new segment, ahead of a `git add`. */
  replaced?: string[];
  /** Events wait only because git was at work. */
  spilled?: boolean;
  /** Git gave this session no answer. Any other asks again, so that it catches up or tells its person why not. */
  unansweredIn?: string;
}

/** Use it only while holding the lock, in the order `unaccounted`, `append`, update the caches, `commit`. */
export class Placement {
  private readonly mover: Mover;
  private readonly path: string;
  private readonly state: Checkout;
  private readonly saved: string;
  private branch: string;
  private waits = false;

  constructor(private readonly project: Project) {
    this.mover = new Mover(project);
    this.path = join(project.local, 'checkout');
    const held = readState<Checkout>(this.path, ({ stamp }) => typeof stamp === 'string');
    this.state = held ?? { stamp: '', branch: branchOf(project.repository), commit: '' };
    this.saved = JSON.stringify(this.state);
    this.branch = this.state.branch;
  }

  /** Events that a killed writer appended but did not get into the caches. */
  unaccounted(): LedgerEvent[] {
    return [...this.mover.tree.unaccounted(), ...this.mover.waiting.unaccounted()];
  }

  /** Moves the events so far to where they now belong, and settles where the next ones go. */
  arrange(cue?: Cue, session: string = ''): void {
    const { project, state, mover } = this;
    const stamp = checkoutStamp(project.repository);
    const hasRoom = hasRoomFor(project, newSegmentName(Date.now()));
    this.heed(cue, session);
    if (stamp === undefined) {
      // Git is at work on its index, so nothing in the work tree is touched.
      if (state.restsFor === undefined) state.spilled = true;
      this.branch = knownBranchOf(project.repository) ?? state.branch;
      this.waits = true;
      return;
    }
    for (const name of state.replaced?.splice(0) ?? []) mover.restore(name);
    const isBehind = stamp !== state.stamp || (state.unansweredIn ?? session) !== session;
    const wasTaken = isBehind && this.followGit(stamp, hasRoom, session);
    const isOut = wasTaken || (cue === 'shipped' && !mover.tree.name);
    if (isOut && (cue === 'ran' || cue === 'shipped')) state.restsFor = session;
    if (cue === 'pause' && (wasTaken || state.restsFor !== undefined || this.clearAfterCommit())) state.restsFor = '';
    this.waits = !hasRoom || state.restsFor !== undefined;
    if (this.waits) return;
    if (cue === 'leave') this.regroup(this.branch, (lines) => this.ownAmong(lines));
    else this.join(cue === 'stage');
  }

  append(events: readonly LedgerEvent[], cue: Cue | undefined, session: string): void {
    this.arrange(cue, session);
    const writer = this.waits ? this.mover.waiting : this.mover.tree;
    appendToView(this.project, writer.append(events, this.branch), this.state.gitHasView ?? false);
  }

  /** Lets go of the open segments for good, so that they can be rewritten. */
  close(): void {
    this.mover.tree.close();
    this.mover.waiting.close();
  }

  commit(): void {
    this.mover.tree.commit();
    this.mover.waiting.commit();
    if (JSON.stringify(this.state) !== this.saved) writeState(this.path, this.state);
  }

  private heed(cue: Cue | undefined, session: string): void {
    const { state } = this;
    const isWork = cue === 'work' || cue === 'stage' || cue === 'leave';
    if (isWork || cue === 'shipped') state.shipped = !isWork;
    if (isWork || (cue === 'call' && session !== state.restsFor)) state.restsFor = undefined;
  }

  /** Catches up with what git has done. True when it has taken the open segment. */
  private followGit(stamp: string, hasRoom: boolean, session: string): boolean {
    const { project, state, mover } = this;
    const { repository } = project;
    const before = { ...state };
    this.branch = knownBranchOf(repository) ?? state.branch;
    const commit = repository ? headCommit(repository) : '';
    const unansweredIn = commit === undefined ? session : undefined;
    Object.assign(state, { stamp, branch: this.branch, commit: commit ?? before.commit, unansweredIn });
    state.gitHasView = gitHasView(project, () => mover.tracking());
    if (!repository) return false;
    if (commit === undefined || temporaryIndex(repository)) {
      // What git has taken is not known, so nothing moves. The writer begins a new segment if an index has changed.
      state.staged = [];
      if (this.branch !== before.branch) state.inheritedUntil = undefined;
      return false;
    }
    const open = mover.tree.name;
    const isTaken = open !== undefined && mover.tracking().isTracked(open);
    const hasMoved = commit !== before.commit || this.branch !== before.branch;
    if (isTaken) mover.tree.close();
    else if (open) mover.tree.vouch(mover.tracking().index);
    state.staged = hasMoved ? [] : [...(state.staged ?? []), ...(isTaken ? [open] : [])];

    if (!hasRoom) this.regroup(before.branch, () => []);
    else if (this.branch !== before.branch) {
      this.regroup(before.branch, (lines) => {
        const own = this.ownAmong(lines);
        const changed = changedIn(own);
        // Events follow the work that they record. With no changes, they are of use where what they saw is history.
        const follows =
          changed.length > 0 ? isAnyUncommitted(project.root, changed) : isInHistory(repository, before.commit);
        return follows ? own : [];
      });
      Object.assign(state, { inheritedUntil: undefined, spilled: false });
      mover.waiting.close();
    } else if (hasMoved && before.stamp !== '') {
      // A commit may have held the segment for a moment, and its name must never stand for two contents.
      this.regroup(this.branch, (lines) => lines);
    }
    return isTaken;
  }

  private ownAmong(lines: readonly MovedLine[]): MovedLine[] {
    const { inheritedUntil } = this.state;
    return lines.filter(({ at }) => inheritedUntil === undefined || at > inheritedUntil);
  }

  /** Makes one segment of the loose lines that `choose` gives, and has the rest wait for `branch`. */
  private regroup(branch: string, choose: (lines: readonly MovedLine[]) => readonly MovedLine[]): void {
    const { mover } = this;
    const loose = mover.loose();
    mover.replace(loose, () => {
      const lines = mover.read(loose);
      const shown = new Set(choose(lines));
      mover.hide(
        lines.filter((line) => !shown.has(line)),
        branch,
      );
      mover.show([...shown], this.branch);
    });
  }

  /** After a commit that left the ledger out, has it wait for the next, unless its work is still to be committed. */
  private clearAfterCommit(): boolean {
    const { project, state, mover } = this;
    if (!state.shipped) return false;
    state.shipped = false;
    const loose = mover.loose();
    if (loose.length === 0 || isAnyUncommitted(project.root, changedIn(mover.read(loose)))) return false;
    this.regroup(this.branch, () => []);
    return true;
  }

  /** Brings in what waits for this branch. Ahead of a `git add`, all that the commit will hold becomes one segment. */
  private join(isStaging: boolean): void {
    const { project, state, mover, branch } = this;
    const waiting = waitingFor(project, branch);
    if (waiting.length === 0 && !isStaging) return;
    const lines = mover.read(waiting);
    if (!state.spilled && !state.staged?.length) state.inheritedUntil = lines.at(-1)?.at ?? state.inheritedUntil;
    const loose = state.spilled && !isStaging ? [] : mover.loose();
    const staged = isStaging ? (state.staged ?? []).filter((name) => mover.tracking().isTracked(name)) : [];
    const isOneAlready = waiting.length + staged.length === 0 && loose.every((name) => name === mover.tree.name);
    if (loose.length + staged.length === 0 || isOneAlready) mover.show(lines, branch);
    else {
      state.replaced = staged;
      writeState(this.path, state);
      mover.replace(loose, () => mover.show(mover.read([...staged, ...loose, ...waiting]), branch), staged);
    }
    mover.release(waiting);
    state.spilled = false;
  }
}
