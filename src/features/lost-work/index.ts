/** Denies a git command that would discard or hide another live session's uncommitted changes. */
import { gitStep } from '../../analysis/shell/git-step.js';
import { among } from '../../analysis/shell/programs/options.js';
import { storedPaths } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { Files } from '../../engine/workspace/workspace.js';
import type { GitState } from '../../platform/git-state.js';
import { unique } from '../../platform/lists.js';
import { authorsAmong, placeOf } from '../authorship/authors.js';
import { commandsOf } from '../authorship/commands.js';
import { liveSessions, type Presence } from '../team/registry.js';
import { type Discard, discardOf, mayDiscard, removedTrees, TREE_REMOVAL } from './discards.js';
import { type GitCall, gitCallsOf } from './git-call.js';
import { type Pending, PLAYED, pendingIn, play } from './pending.js';
import { type Loss, lossMessage, NAMED_OWN } from './wording.js';

/** Of the files that one command takes. */
const MAX_JUDGED = 5000;

/** Whether the narrower command accepts a file that has these letters of `git status` now. */
function canBeNamed(verb: string, letters: string): boolean {
  if (verb === 'stash') return letters !== 'D ';
  return (letters === '??') === (verb === 'clean');
}

/** One line's git commands, judged in turn. */
class Trial {
  private readonly played: GitCall[] = [];

  constructor(
    private readonly step: CallStep<'pre'>,
    private readonly files: Files,
    private readonly others: readonly Presence[],
  ) {}

  judge(call: GitCall): Loss | undefined {
    const discard = discardOf(call);
    const losses = [
      discard && this.lossOf(call.verb, call.git, discard),
      ...this.treesRemovedBy(call).map((git) => this.lossOf(call.verb, git, TREE_REMOVAL)),
    ];
    if (among(PLAYED, call.verb)) this.played.push(call);
    return losses.find(Boolean);
  }

  private treesRemovedBy(call: GitCall): GitState[] {
    const trees = this.others.map(({ tree }) => tree);
    return unique(removedTrees(call, trees)).flatMap((path) => {
      const place = this.step.workspace.locate(path, call.folder.absolute);
      const git = this.files.gitAt(place);
      return git?.top === place.absolute ? git : [];
    });
  }

  private lossOf(verb: string, git: GitState, discard: Discard): Loss | undefined {
    const pending = pendingIn(git, discard.ignoredToo ? this.ignoredIn(git) : []);
    for (const call of this.played) if (call.git === git) play(call, pending);
    const taken = pending.filter(discard.takes).slice(0, MAX_JUDGED);
    const authors = (file: Pending, sessions: readonly string[]): string[] =>
      authorsAmong(this.files, { git, path: file.path }, discard.base, sessions);
    const sessions = this.others.map(({ session }) => session);
    const shares = taken.map((file) => ({ file, of: authors(file, sessions) }));
    const theirs = this.others
      .map((by) => ({ by, paths: shares.filter(({ of }) => of.includes(by.session)).map(({ file }) => file.path) }))
      .filter(({ paths }) => paths.length > 0);
    if (theirs.length === 0) return undefined;
    const own: string[] = [];
    for (const { file, of } of shares) {
      const isOwn = own.length <= NAMED_OWN && of.length === 0 && authors(file, [this.step.signal.session]).length > 0;
      if (isOwn && canBeNamed(verb, git.status()?.get(file.path) ?? '??')) own.push(file.path);
    }
    return { verb, discard, git, theirs, own };
  }

  /** The ignored files that a live session is known to have changed. The rest are build output. */
  private ignoredIn(git: GitState): string[] {
    const { files } = this;
    const sessions = [this.step.signal.session, ...this.others.map(({ session }) => session)];
    const places = unique(sessions.flatMap((one) => files.authorship.watched(one).map(({ absolute }) => absolute)))
      .filter((absolute) => files.stamp(absolute) !== '' && files.authorship.stretches(absolute).length > 0)
      .map((absolute) => files.named(absolute));
    const governed = new Set(files.governed(places));
    return places.flatMap((place) => {
      const file = files.inGit(place);
      return file?.git === git && !governed.has(place) ? file.path : [];
    });
  }
}

const keepWork: Middleware = {
  name: 'lost-work',
  // Ahead of the gates, whose way forward (select an intent, read again) would only lead to this refusal.
  stage: 'record',

  pre(step): Outcome | undefined {
    const { project, signal, nowMs, facts, workspace } = step;
    const [{ shell }, { files }] = [facts, workspace];
    const commands = commandsOf(step);
    if (!project || !shell || !files || !commands.some((one) => mayDiscard(gitStep(one)?.verb ?? ''))) return undefined;
    const others = liveSessions(project, nowMs).filter(({ session }) => session !== signal.session);
    if (others.length === 0) return undefined;
    const trial = new Trial(step, files, others);
    for (const call of gitCallsOf(step, files, shell.start, commands)) {
      const loss = trial.judge(call);
      if (!loss) continue;
      const { git, theirs } = loss;
      const taken = theirs.flatMap(({ paths }) => paths.map((path) => placeOf(files, { git, path })));
      const grounds = {
        files: storedPaths(taken),
        otherSession: theirs[0]?.by.session,
        otherIntent: theirs[0]?.by.intent,
      };
      const message = lossMessage(loss, shell.start, files.gitAt(shell.start) === git);
      return refuse(step, { reason: 'stale', action: 'deny', ...grounds }, message);
    }
    return undefined;
  },
};

export const lostWork: Feature = { middleware: [keepWork] };
