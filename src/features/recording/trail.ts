/** What a session's tool calls leave behind: check runs, failed commands and what followed, and edits. */
import { mayHaveRewritten } from '../../analysis/checks/formatters.js';
import type { SessionEvent, ToolCompleted, ToolRefused, ToolRequested } from '../../events/types.js';
import type { CheckRun, EnvironmentFailure } from '../../events/values.js';
import { changesFiles } from '../../events/values.js';
import { pushCapped, unique } from '../../platform/lists.js';
import type { SessionProjection, SessionStates } from '../../store/index.js';
import { BRANCHES, currentBranch } from './branch.js';

const MOST = {
  open: 16,
  runs: 60,
  edits: 30,
  failures: 20,
  worked: 40,
  work: 20,
  files: 50,
  refusals: 20,
  rewrites: 20,
};
/** Commands after a failed one that may still be its working variant. */
export const RETRIES = 3;
/** With more files edited between two runs, none can be blamed. */
const MOST_SUSPECTS = 3;
/** Words with which a line may run a formatter, or a linter that fixes what it finds. */
const REWRITES =
  /(?:^|[ :/_-])(?:(?:go|rust|sh)?fmt|format|fix|write|apply|autocorrect|black|isort|gofumpt|goimports|pint|spotlessApply|prettier|rubocop)(?:$|[\s:;-])/;
/** A line that puts the work aside and brings it back. Captures what runs in between. */
const ASIDE = /\bgit (?:stash(?! pop| apply)|checkout|switch)\b(.*)\bgit (?:stash (?:pop|apply)|checkout|switch)\b/s;

/** An event, by its id and time. */
export interface Moment {
  id: string;
  at: string;
}

interface OnBranch extends Moment {
  branch?: string;
}

export interface Edit extends OnBranch {
  /** Empty where the file is not known. */
  file: string;
  tick: number;
}

/** A line that may have run a formatter. */
export interface Rewrite extends OnBranch {
  command: string;
  dir?: string;
}

export interface Run extends CheckRun, OnBranch {
  /** The previous run of this check gave the other outcome, with nothing changed in between. */
  flippedSince?: string;
  /** The few files edited since this check last passed. */
  suspects?: string[];
  /** The command line up to its first pipe, and how many disturbances had gone before. */
  line: string;
  tick: number;
}

export interface Attempt extends Moment {
  command: string;
  dir?: string;
  /** The kind of check that it ran. */
  check?: string;
}

export interface FailedCommand extends Attempt {
  stumble?: EnvironmentFailure;
  /** It only looked, so another look can be its variant. */
  lookup: boolean;
  /** Commands that worked soon after, before any edit. */
  after: Attempt[];
  retriesLeft: number;
}

export interface Work extends Moment {
  intent: string;
  files: string[];
}

export interface Refusal extends Moment {
  reason: 'out-of-scope' | 'stale';
  file: string;
  intent?: string;
}

export interface Trail {
  /** The time of the session's last event. */
  at: string;
  /** Counts what could change a check's outcome: edits, other commands, and turns, between which people work. */
  tick: number;
  open: Pick<ToolRequested, 'callId' | 'kind' | 'command' | 'dir' | 'files'>[];
  edits: Edit[];
  rewrites: Rewrite[];
  runs: Run[];
  failures: FailedCommand[];
  worked: Attempt[];
  work: Work[];
  refusals: Refusal[];
}

function initial(): Trail {
  return {
    at: '',
    tick: 0,
    open: [],
    edits: [],
    rewrites: [],
    runs: [],
    failures: [],
    worked: [],
    work: [],
    refusals: [],
  };
}

function noteEdit(
  trail: Trail,
  { id, at, intent, changes }: ToolCompleted,
  named: readonly string[],
  branch?: string,
): void {
  const files = changes?.map(({ path }) => path) ?? named;
  trail.tick++;
  for (const file of files.length > 0 ? files : [''])
    pushCapped(trail.edits, { id, at, branch, file, tick: trail.tick }, MOST.edits);
  for (const failure of trail.failures) failure.retriesLeft = 0;
  if (!intent) return;
  const held = trail.work.find((work) => work.intent === intent);
  const work = held ?? { intent, id, at, files: [] };
  if (!held) pushCapped(trail.work, work, MOST.work);
  work.id = id;
  work.at = at;
  for (const file of files) if (!work.files.includes(file)) work.files.push(file);
  if (work.files.length > MOST.files) work.files = work.files.slice(-MOST.files);
}

function noteRun(trail: Trail, check: CheckRun, { id, at }: Moment, command: string, branch?: string): void {
  if (command.includes('git ') && ASIDE.exec(command)?.[1]?.includes(check.command)) return;
  const end = command.search(/ ?(?:\d?>|\|)/);
  // V8 is many times slower at adding fields to a copy than the other way round.
  const run: Run = { id, at, branch, line: end < 0 ? command : command.slice(0, end), tick: trail.tick, ...check };
  const last = trail.runs.findLast(
    (one) => one.command === run.command && one.dir === run.dir && one.branch === branch && one.outcome !== 'unknown',
  );
  if (last && run.outcome !== 'unknown') {
    if (last.outcome !== run.outcome && last.tick === run.tick && last.line === run.line) run.flippedSince = last.at;
    const files =
      last.outcome === 'passed'
        ? unique(trail.edits.filter(({ tick }) => tick > last.tick).map(({ file }) => file))
        : [];
    if (files.length > 0 && files.length <= MOST_SUSPECTS && !files.includes('')) run.suspects = files;
  }
  pushCapped(trail.runs, run, MOST.runs);
}

function noteCommand(trail: Trail, event: ToolCompleted, { command = '', dir, kind }: Trail['open'][number]): void {
  const { id, at, stumble, status, checks } = event;
  const attempt: Attempt = { id, at, command, dir, check: checks?.[0]?.kind };
  const ran = !stumble && checks?.some(({ outcome }) => outcome !== 'unknown');
  const failed = stumble !== undefined || status === 'failed' || checks?.some(({ outcome }) => outcome === 'failed');
  const worked = !failed && status === 'ok' && (!checks || ran);
  const lookup = kind === 'lookup';
  for (const failure of trail.failures) {
    // Looking into a failure is no retry of it.
    if (failure.retriesLeft === 0 || (lookup && !failure.lookup)) continue;
    // After an install or a restart, or a plain rerun that passes, there is no telling what a later change is worth.
    const settled = worked && (command === failure.command || (kind === 'shell' && !failure.stumble));
    failure.retriesLeft = settled ? 0 : failure.retriesLeft - 1;
    // For a command that could not even start, a variant that gets as far as failing tests has worked.
    if (worked || (ran && failure.stumble)) failure.after.push(attempt);
  }
  if (stumble || (failed && !lookup)) {
    const spent = trail.failures.findIndex(
      (failure) => !failure.stumble && failure.retriesLeft === 0 && failure.after.length === 0,
    );
    if (spent >= 0) trail.failures.splice(spent, 1);
    pushCapped(trail.failures, { stumble, lookup, after: [], retriesLeft: RETRIES, ...attempt }, MOST.failures);
  } else if (worked) {
    const repeat = trail.worked.findIndex((one) => one.command === command);
    if (repeat >= 0) trail.worked.splice(repeat, 1);
    if (command.length <= 200) pushCapped(trail.worked, attempt, MOST.worked);
  }
}

function noteRewrite(
  trail: Trail,
  event: ToolCompleted,
  { command, dir, kind }: Trail['open'][number],
  branch?: string,
): void {
  if (!command || kind === 'lookup' || !REWRITES.test(command) || /^(git|gh) [^&;]*$/.test(command)) return;
  if (mayHaveRewritten(event))
    pushCapped(trail.rewrites, { id: event.id, at: event.at, branch, command, dir }, MOST.rewrites);
}

function complete(trail: Trail, event: ToolCompleted, earlier: SessionStates): void {
  const index = trail.open.findIndex((call) => call.callId === event.callId);
  const call = index < 0 ? undefined : trail.open.splice(index, 1)[0];
  if (!call || event.status === 'rejected') return;
  const branch = currentBranch(earlier.of(BRANCHES), event.agent);
  if (call.kind === 'shell') trail.tick++;
  if (changesFiles(call.kind) && (event.status === 'ok' || event.changes || event.checks))
    noteEdit(trail, event, call.files ?? [], branch);
  else if (event.changes) noteEdit(trail, event, [], branch);
  if (event.checks) for (const check of event.checks) noteRun(trail, check, event, call.command ?? '', branch);
  noteRewrite(trail, event, call, branch);
  // A build, or a linter that fixes what it finds, can change the next outcome as an edit does.
  if (event.checks?.some(({ kind, command }) => kind === 'build' || /fix|--write/.test(command))) trail.tick++;
  if (call.command && event.status !== 'unfinished') noteCommand(trail, event, call);
}

/** A git command that would have taken another session's changes is refused as stale too, though nothing was misread. */
function keptWork({ otherSession }: ToolRefused, file: string, call: Trail['open'][number] | undefined): boolean {
  if (!otherSession || !call?.command) return false;
  return !call.files?.includes(file) || /\bgit\b[^&;|]* (checkout|restore|rm) /.test(call.command);
}

function evolve(trail: Trail, event: SessionEvent, earlier: SessionStates): Trail {
  trail.at = event.at;
  switch (event.type) {
    case 'tool.requested': {
      const { callId, kind, command, dir, files } = event;
      if (command || changesFiles(kind)) pushCapped(trail.open, { callId, kind, command, dir, files }, MOST.open);
      break;
    }
    case 'tool.completed':
      if (trail.open.length > 0) complete(trail, event, earlier);
      break;
    case 'tool.refused': {
      const { id, at, reason, intent, action } = event;
      const file = event.files?.[0];
      if (action !== 'deny') break;
      const call = trail.open.find(({ callId }) => callId === event.callId);
      trail.open = trail.open.filter(({ callId }) => callId !== event.callId);
      if (file && (reason === 'out-of-scope' || (reason === 'stale' && !keptWork(event, file, call)))) {
        pushCapped(trail.refusals, { id, at, reason, file, intent }, MOST.refusals);
      }
      break;
    }
    case 'turn.started':
    case 'turn.ended':
      trail.tick++;
      break;
  }
  return trail;
}

export const TRAIL: SessionProjection<Trail> = { over: 'session', name: 'trail', initial, evolve };
