import { basename } from 'node:path';
import type { Engine } from '../../engine/engine.js';
import { type Decision, isDecision, type LedgerEvent } from '../../events/types.js';
import type { Intents } from '../../features/intents/intent.js';
import { loadIntents } from '../../features/intents/load.js';
import { LESSONS } from '../../features/lessons/derive.js';
import type { Guardrail } from '../../features/lessons/guardrail.js';
import { bodyOf } from '../../features/lessons/refresh.js';
import { WRITTEN } from '../../features/lessons/written.js';
import { gitLines } from '../../platform/git.js';
import { stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { compareText, grouped, plural } from '../../platform/text.js';
import { type Filter, matching, sourceOf } from '../queries/select.js';
import { type Stats, StatsCounter } from '../queries/stats.js';
import { Titles } from '../queries/titles.js';
import { type Contents, ContentsCounter } from './contents.js';
import { type DecisionRow, decisionRows } from './decisions.js';
import { type CheckStatus, checkStatuses, Selection } from './learned.js';
import { evolveTrack, newTrack, type Track } from './track.js';
import { MOST_NAMES, type Work, WorkCounter } from './work.js';

export const MOST_SESSIONS = 500;

export type Session = Track & Contents;

export interface Summary extends Work {
  stats: Stats;
  decisions: Decision[];
  /** The latest first. */
  sessions: Session[];
  /** Sentences about what the counting could not hold. */
  leftOut: string[];
}

export interface Report extends Omit<Summary, 'decisions'> {
  decisions: DecisionRow[];
  project: string;
  /** The filters in force, in words. */
  selection: string[];
  checkStatus: CheckStatus[];
  /** From the whole ledger, whatever the filters. `body` is what an agent is told at its start, as Markdown. */
  lessons: { body: string; guardrails: Guardrail[]; pending: number };
}

interface Narrowing {
  /** Gives those of the events that the report is about. */
  select?(events: Iterable<LedgerEvent>): Iterable<LedgerEvent>;
  inDiff?: readonly string[];
}

/** One pass over the events. Past `MOST_SESSIONS`, the session that has been quiet longest loses its timeline. */
export function summarise(
  events: Iterable<LedgerEvent>,
  intents: Intents,
  { select = (all) => all, inDiff }: Narrowing = {},
): Summary {
  const [stats, work, titles] = [new StatsCounter(), new WorkCounter(intents), new Titles()];
  const tracks = new Map<string, { track: Track; contents: ContentsCounter }>();
  const dropped = new Set<string>();
  const decisions: Decision[] = [];
  let current: { track: Track; contents: ContentsCounter } | undefined;
  for (const event of select(titles.reading(events))) {
    stats.add(event);
    if (isDecision(event)) {
      decisions.push(event);
      continue;
    }
    work.add(event);
    if (current?.track.session !== event.session) {
      current = tracks.get(event.session) ?? {
        track: newTrack(event, dropped.delete(event.session)),
        contents: new ContentsCounter(titles.of(event.session)),
      };
      tracks.delete(event.session);
      tracks.set(event.session, current);
    }
    evolveTrack(current.track, event);
    current.contents.add(event);
    if (tracks.size <= MOST_SESSIONS) continue;
    const [quietest = ''] = tracks.keys();
    tracks.delete(quietest);
    dropped.add(quietest);
  }
  return {
    stats: stats.result(),
    decisions,
    ...work.result(inDiff),
    sessions: Array.from(tracks.values(), ({ track, contents }) => ({ ...track, ...contents.result(intents) })).sort(
      (a, b) => compareText(b.to, a.to) || compareText(a.session, b.session),
    ),
    leftOut: stringsOf(
      work.overflow > 0 &&
        `Lists of files, checks and intents hold ${grouped(MOST_NAMES)} names each, and miss ${plural(work.overflow, 'mention')} of others.`,
    ),
  };
}

function inWords({ range, session, intent, file, since, until }: Filter): string[] {
  return stringsOf(
    range && `commits ${range.base.slice(0, 7)}..${range.head.slice(0, 7)}`,
    session && `session ${session}`,
    intent && `intent ${intent}`,
    file && `file ${file}`,
    since && `since ${since}`,
    until && `until ${until}`,
  );
}

/** The files that git says the range changes. None under other filters, which could hide their edits. */
function changedInRange({ root }: Project, filter: Filter): string[] {
  if (!filter.range || inWords(filter).length > 1) return [];
  const { base, head } = filter.range;
  const options = ['--name-only', '--no-renames', '--relative', '-z'];
  return gitLines(root, ['diff', ...options, base, head, '--', '.', ':!.orchestration']);
}

export function gatherReport({ project, store }: Engine, filter: Filter): Report {
  const lessons = store.aggregate(LESSONS.derive);
  const { guardrails, pending, retired } = lessons;
  const { intents, error } = loadIntents(project);
  const narrowed = inWords(filter).length > 0 ? new Selection() : undefined;
  const summary = summarise(sourceOf(project, filter), intents, {
    select: narrowed && ((events) => narrowed.reading(matching(events, filter))),
    inDiff: changedInRange(project, filter),
  });
  return {
    project: basename(project.root),
    selection: inWords(filter),
    ...summary,
    decisions: decisionRows(summary.decisions, [...guardrails, ...pending, ...retired], store.aggregate(WRITTEN).added),
    checkStatus: checkStatuses(narrowed ? store.aggregate((whole) => LESSONS.derive(narrowed.within(whole))) : lessons),
    lessons: { body: bodyOf(project, lessons), guardrails, pending: pending.length },
    leftOut: stringsOf(
      ...summary.leftOut,
      error && 'The intents file is broken, so names and scopes may be old or missing; "orch intent list" says where.',
    ),
  };
}
