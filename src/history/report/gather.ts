import { basename } from 'node:path';
import type { Engine } from '../../engine/engine.js';
import { type Decision, isDecision, type LedgerEvent } from '../../events/types.js';
import type { Intents } from '../../features/intents/intent.js';
import { loadIntents } from '../../features/intents/load.js';
import { LESSONS } from '../../features/lessons/derive.js';
import type { Guardrail } from '../../features/lessons/guardrail.js';
import { WRITTEN } from '../../features/lessons/written.js';
import { gitLines } from '../../platform/git.js';
import { stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { compareText, grouped, plural } from '../../platform/text.js';
import { type Filter, selectEvents } from '../queries/select.js';
import { type Stats, StatsCounter } from '../queries/stats.js';
import { type DecisionRow, decisionRows } from './decisions.js';
import { evolveTrack, newTrack, type Track } from './track.js';
import { MOST_NAMES, type Work, WorkCounter } from './work.js';

export const MOST_SESSIONS = 500;

export interface Summary extends Work {
  stats: Stats;
  decisions: Decision[];
  /** The latest first. */
  sessions: Track[];
  /** Sentences about what the counting could not hold. */
  leftOut: string[];
}

export interface Report extends Omit<Summary, 'decisions'> {
  decisions: DecisionRow[];
  project: string;
  /** The filters in force, in words. */
  selection: string[];
  /** From the whole ledger, whatever the filters. */
  lessons: { guardrails: Guardrail[]; pending: number };
}

/** One pass over the events. Past `MOST_SESSIONS`, the session that has been quiet longest loses its timeline. */
export function summarise(events: Iterable<LedgerEvent>, intents: Intents, inDiff?: readonly string[]): Summary {
  const [stats, work] = [new StatsCounter(), new WorkCounter(intents)];
  const tracks = new Map<string, Track>();
  const dropped = new Set<string>();
  const decisions: Decision[] = [];
  let current: Track | undefined;
  for (const event of events) {
    stats.add(event);
    if (isDecision(event)) {
      decisions.push(event);
      continue;
    }
    work.add(event);
    if (current?.session !== event.session) {
      current = tracks.get(event.session) ?? newTrack(event, dropped.delete(event.session));
      tracks.delete(event.session);
      tracks.set(event.session, current);
    }
    evolveTrack(current, event);
    if (tracks.size <= MOST_SESSIONS) continue;
    const [quietest = ''] = tracks.keys();
    tracks.delete(quietest);
    dropped.add(quietest);
  }
  return {
    stats: stats.result(),
    decisions,
    ...work.result(inDiff),
    sessions: [...tracks.values()].sort((a, b) => compareText(b.to, a.to) || compareText(a.session, b.session)),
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
  const { guardrails, pending, retired } = store.aggregate(LESSONS.derive);
  const { intents, error } = loadIntents(project);
  const summary = summarise(selectEvents(project, filter), intents, changedInRange(project, filter));
  return {
    project: basename(project.root),
    selection: inWords(filter),
    ...summary,
    decisions: decisionRows(summary.decisions, [...guardrails, ...pending, ...retired], store.aggregate(WRITTEN).added),
    lessons: { guardrails, pending: pending.length },
    leftOut: stringsOf(
      ...summary.leftOut,
      error && 'The intents file is broken, so names and scopes may be old or missing; "orch intent list" says where.',
    ),
  };
}
