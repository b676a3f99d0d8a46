/** Chooses what is judged. */

import { InputError } from '../../platform/errors.js';
import { isOrchestration } from '../../platform/fingerprint.js';
import { git, gitLines } from '../../platform/git.js';
import { requireGit } from '../../platform/git-obstacle.js';
import { unique } from '../../platform/lists.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { TRACE_PATH } from '../../store/index.js';
import { rangeOfEvent, trialMerge } from './github.js';
import { between, commitOf, emptyTree, lastCommit, type NamedRange, refuseIfShallow } from './revisions.js';

export const TRUNKS = ['main', 'master', 'trunk'];

export interface Target {
  /** Undefined without git. */
  range?: NamedRange;
  /** The tip is the work tree, on top of the range's commits. */
  withWork: boolean;
  /** The range's head is what the work tree stands on. */
  isCheckedOut: boolean;
  /** The files outside `.orchestration` that differ from the head, where it is checked out. */
  dirty: string[];
}

function shortName({ root }: Project, name: string): string | undefined {
  return git(root, ['rev-parse', '--verify', '-q', '--abbrev-ref', name])?.trim() || undefined;
}

/** The remote's default branch first, then the usual names. A fork's work goes to `upstream`. */
function remoteTrunks(project: Project): string[] {
  const remotes = gitLines(project.root, ['remote']);
  for (const remote of unique([...['upstream', 'origin'].filter((name) => remotes.includes(name)), ...remotes])) {
    const trunks = ['HEAD', ...TRUNKS].flatMap((name) => shortName(project, `refs/remotes/${remote}/${name}`) ?? []);
    if (trunks.length > 0) return trunks;
  }
  return [];
}

/** With nothing to compare with, all that has happened since `orch` was set up. */
function sinceSetup(project: Project, head: string): NamedRange {
  refuseIfShallow(project, 'a branch to compare with');
  const { root } = project;
  const setup = gitLines(root, ['rev-list', '--first-parent', head, '--', ORCHESTRATION]).at(-1);
  const name = 'all commits since orch was set up';
  if (!setup) return { base: emptyTree(project), head, name: 'all commits' };
  const holdsEvents = gitLines(root, ['ls-tree', setup, '--', TRACE_PATH]).length > 0;
  return { base: holdsEvents ? lastCommit(project, setup, name).base : setup, head, name };
}

/** The commits that the default branch lacks. With none, and no uncommitted work either, the last one. */
function defaultRange(project: Project, tip: string, head: string, withWork: boolean): NamedRange {
  const against = (name: string): NamedRange => between(project, name, head, `${name}..${tip}`);
  const isAhead = ({ base }: NamedRange): boolean => base !== head;
  const [trunk, ...others] = remoteTrunks(project);
  if (trunk) {
    const range = against(trunk);
    if (isAhead(range) || withWork) return range;
    // A clone of someone's work tree takes the branch that they were on for the default one.
    const usual = TRUNKS.some((name) => trunk.endsWith(`/${name}`)) ? undefined : others.map(against).find(isAhead);
    return usual ?? lastCommit(project, head, `the last commit, since ${trunk} has them all`);
  }
  const branch = shortName(project, tip);
  const local = TRUNKS.find((name) => commitOf(project, `refs/heads/${name}`));
  const upstream = shortName(project, `${tip}@{upstream}`);
  const isOnTrunk =
    local !== undefined && (branch === local || branch === undefined) && commitOf(project, local) === head;
  if (local && !isOnTrunk) return against(local);
  if (!upstream) return sinceSetup(project, head);
  const range = against(upstream);
  if (isAhead(range) || withWork) return range;
  refuseIfShallow(project, 'the default branch');
  throw new InputError('this clone has no default branch to compare with. Fetch it, and give a range like main..HEAD.');
}

/** `A..B`, `A...B`, or `A` for `A..HEAD`. */
function typedRange(project: Project, typed: string): NamedRange {
  const [from, to, extra] = typed.split(/\.{2,3}/);
  if (extra !== undefined || !(from || to)) throw new InputError(`"${typed}" is no range; give one like main..HEAD`);
  const head = commitOf(project, to || 'HEAD');
  const merge = head === undefined ? undefined : trialMerge(project, head);
  return between(project, from || 'HEAD', merge?.head ?? (to || 'HEAD'), `${from || 'HEAD'}..${to || 'HEAD'}`);
}

/** Paths from the top of the work tree. A new segment that is not staged is no change: nearly every clone has one. */
function uncommitted({ root }: Project): string[] {
  const entries = gitLines(root, ['status', '--porcelain', '-z', '--no-renames', '-uall']);
  return entries.filter((entry) => !(entry.startsWith('??') && entry.includes(TRACE_PATH))).map((one) => one.slice(3));
}

export function chooseTarget(project: Project, { range: typed, tip }: { range?: string; tip?: string }): Target {
  const isNamed = typed !== undefined || tip !== undefined;
  if (typed !== undefined && tip !== undefined) throw new InputError('give a range or --tip, not both');
  if (!project.repository) {
    if (isNamed) throw new InputError('this project is in no git repository, so it has no commits to name');
    return { withWork: true, isCheckedOut: true, dirty: [] };
  }
  requireGit(project.repository);
  const checkedOut = commitOf(project, 'HEAD');
  const changed = uncommitted(project);
  const target = (range: NamedRange, withWork: boolean = false): Target => {
    const isCheckedOut = withWork || range.head === checkedOut;
    return {
      range,
      withWork,
      isCheckedOut,
      dirty: isCheckedOut ? changed.filter((path) => !isOrchestration(path)) : [],
    };
  };
  if (typed !== undefined) return target(typedRange(project, typed));
  if (tip !== undefined) return target(defaultRange(project, tip, between(project, tip, tip).head, false));
  if (!checkedOut) return target({ base: emptyTree(project), head: emptyTree(project), name: '' }, true);
  const ofEvent = rangeOfEvent(project, checkedOut);
  if (ofEvent) return target(ofEvent);
  const withWork = changed.length > 0;
  return target(defaultRange(project, 'HEAD', checkedOut, withWork), withWork || isLocalOnly(project));
}
