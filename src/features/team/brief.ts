/** Where a session's work stands, from the ledger: for its own agent after a compaction, and for the next one. */
import { existsSync } from 'node:fs';
import type { Context } from '../../engine/feature.js';
import { SESSION } from '../../engine/session.js';
import { isOn } from '../../engine/settings/settings.js';
import { SENDER } from '../../engine/signal.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import type { CheckKind, Pattern } from '../../events/values.js';
import { pushCapped, unique } from '../../platform/lists.js';
import { clip, listed, oneLine } from '../../platform/text.js';
import type { Latest, SessionProjection, Store } from '../../store/index.js';
import { DELEGATION } from '../delegation/projection.js';
import { isAwaited } from '../delegation/suggestions.js';
import { findIntent, type Intents } from '../intents/intent.js';
import { intentsOf } from '../intents/load.js';
import { CHOICES } from '../intents/selection.js';
import { standingFailures } from '../lessons/failures.js';
import { historyOf } from '../lessons/history.js';
import { TRAIL, type Trail } from '../recording/trail.js';
import { isOwnFile, leftByCommands, standing } from './changes.js';
import { presenceOf, workOf } from './registry.js';

const MOST_FILES = 200;
const LISTED = { files: 12, checks: 3, tests: 5, delegations: 3 };
const NAME_CHARS = 120;

/** The latest last. `found` is the hash that the first change found, and empty for a new file. */
export const CHANGED: SessionProjection<{ path: string; found: string }[]> = {
  over: 'session',
  name: 'changed',
  initial: () => [],
  evolve(files, event, earlier) {
    if (event.type !== 'tool.completed') return files;
    const { edits } = earlier.of(TRAIL);
    if (edits.at(-1)?.id !== event.id) return files;
    for (const { id, file: path } of edits) {
      if (id !== event.id || path === '') continue;
      const { before, after } = event.changes?.find((change) => change.path === path) ?? {};
      const at = files.findIndex((file) => file.path === path);
      const held = at < 0 ? undefined : files.splice(at, 1)[0];
      const isUndone = (before ?? after) !== undefined && held?.found === (after ?? '');
      if (!isUndone) pushCapped(files, held ?? { path, found: before ?? '' }, MOST_FILES);
    }
    return files;
  },
};

interface FailingCheck {
  kind: CheckKind;
  command: string;
  dir: string | null;
  outcome: 'failed';
  /** How many tests failed, and the names of the first of them. */
  failed: number | null;
  failing: string[];
  editedSince: boolean;
}

const STATES = {
  asked: 'suggested and not yet answered',
  accepted: 'accepted and not yet started',
  running: 'started, with no report yet',
};

interface OpenDelegation {
  state: keyof typeof STATES;
  /** Null for a subagent that no suggestion led to. */
  pattern: Pattern | null;
  goal: string | null;
  subagent: string | null;
}

export interface Brief {
  intent: string | null;
  /** The latest first. */
  files: string[];
  checks: FailingCheck[];
  delegations: OpenDelegation[];
}

/** Other sessions can settle a failure, with a pass or a fix. Their own failures are not this session's. */
function failingChecks(own: Trail, session: string, ledger: Latest | undefined): FailingCheck[] {
  if (!own.runs.some(({ outcome }) => outcome === 'failed')) return [];
  const ids = ledger?.latest(SESSION) ?? [];
  const others = ledger?.latest(TRAIL).filter((_, at) => ids[at]?.id !== session) ?? [];
  const trail = {
    ...own,
    runs: [...own.runs, ...others.flatMap(({ runs }) => runs.filter(({ outcome }) => outcome !== 'failed'))],
    edits: [own, ...others].flatMap(({ edits }) => edits),
    rewrites: [own, ...others].flatMap(({ rewrites }) => rewrites),
  };
  return [...standingFailures(historyOf([trail]), 'all')]
    .sort(([a], [b]) => Date.parse(b.at) - Date.parse(a.at))
    .map(([{ kind, command, dir = null }, { failed = null, failing = [], editedSince }]) => ({
      kind,
      command,
      dir,
      outcome: 'failed',
      failed,
      failing,
      editedSince,
    }));
}

function openDelegations(store: Store, session: string): OpenDelegation[] {
  const { suggestions } = store.aggregate(DELEGATION, session);
  const suggested = suggestions.flatMap((one): OpenDelegation[] => {
    const { made, stage, subagent = null } = one;
    const isAsked = stage === 'open' && made.action === 'ask';
    const state = stage === 'delegated' ? 'running' : isAwaited(one) ? 'accepted' : isAsked && 'asked';
    return state ? [{ state, pattern: made.pattern, goal: made.goal, subagent }] : [];
  });
  const unreported = store
    .aggregate(SESSION, session)
    .subagents.filter(({ id, finished }) => !finished && !suggestions.some(({ subagent }) => subagent === id))
    .map(({ id }): OpenDelegation => ({ state: 'running', pattern: null, goal: null, subagent: id }));
  return [...suggested, ...unreported];
}

/** The ledger's files, less those that this machine knows to be undone, and with those that only it saw scripts change. */
function changedFiles(store: Store, session: string): string[] {
  const { files } = new DiskWorkspace(store.project);
  const local = workOf(store.project, session)
    .changes.filter(({ tree }) => existsSync(tree))
    .slice(-MOST_FILES);
  const known = new Set(local.map(({ path }) => path));
  const stand = local.filter((change) => standing(change, files)).map(({ path }) => path);
  const recorded = store.aggregate(CHANGED, session).map(({ path }) => path);
  const paths = [...recorded.filter((path) => !known.has(path) && !isOwnFile(path)), ...stand];
  const live = presenceOf(store.project, session);
  return unique([...paths.reverse(), ...(live ? leftByCommands(files, live) : [])]).slice(0, MOST_FILES);
}

/** `ledger` has the other sessions, where there is time to read them. */
export function briefOf(store: Store, session: string, ledger: Latest | undefined): Brief {
  const trail = store.aggregate(TRAIL, session);
  // A default or preset intent is in no event until a file is changed under it.
  const presence = presenceOf(store.project, session) ?? presenceOf(store.project, session, 'ended');
  return {
    intent: store.aggregate(CHOICES, session).main ?? presence?.intent ?? trail.work.at(-1)?.intent ?? null,
    files: changedFiles(store, session),
    checks: failingChecks(trail, session, ledger),
    delegations: openDelegations(store, session),
  };
}

export const hasWork = ({ files, checks, delegations }: Brief): boolean =>
  files.length + checks.length + delegations.length > 0;

/** Quoted, since a test's name is anybody's text. */
const quoted = (text: string): string => JSON.stringify(clip(text, NAME_CHARS));

function describeCheck({ command, dir, failed, failing, editedSince }: FailingCheck): string {
  const names = failing.slice(0, LISTED.tests).map(quoted);
  const more = Math.max(failed ?? 0, failing.length) - names.length;
  const tests = names.length > 0 ? `: ${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}` : '';
  return `Failing: ${quoted(command)}${dir ? ` in ${clip(dir, NAME_CHARS)}` : ''}${editedSince ? ' (files were edited since)' : ''}${tests}`;
}

function describeDelegation({ state, pattern, goal, subagent }: OpenDelegation): string {
  return `Delegation: ${goal === null ? `subagent ${subagent}` : `${pattern} of ${quoted(goal)}`}, ${STATES[state]}`;
}

function firstOf(lines: string[], most: number, noun: string): string[] {
  return lines.length > most ? [...lines.slice(0, most), `More ${noun}: ${lines.length - most}`] : lines;
}

/** Lines that are safe to print. */
export function describeBrief({ intent, files, checks, delegations }: Brief, intents: Intents): string[] {
  const name = intent === null ? undefined : findIntent(intents, intent)?.name;
  const paths = files.map((path) => clip(path, 2 * NAME_CHARS));
  return [
    ...(intent === null ? [] : [`Intent: ${intent}${name ? ` (${clip(name, NAME_CHARS)})` : ''}`]),
    ...(files.length > 0 ? [`Changed: ${listed(paths, LISTED.files)}`] : []),
    ...firstOf(checks.map(describeCheck), LISTED.checks, 'failing checks'),
    ...firstOf(delegations.map(describeDelegation), LISTED.delegations, 'open delegations'),
  ].map((line) => `- ${oneLine(line)}`);
}

/** Silent when there is only the intent, which the agent is told anyway. */
export function recap(context: Context, session: string): string[] {
  const { store, settings } = context;
  const brief = isOn(settings, 'brief') && briefOf(store, session, store.snapshots.latestIfQuick());
  if (!brief || !hasWork(brief)) return [];
  return [
    [`${SENDER} recorded this session's work up to here:`, ...describeBrief(brief, intentsOf(context))].join('\n'),
  ];
}
