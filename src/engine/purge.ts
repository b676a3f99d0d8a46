import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../config/settings.js';
import { masked, purgesIn } from '../events/purges.js';
import { type Draft, isDecision, type LedgerEvent, type LedgerPurged } from '../events/types.js';
import { readDecisions } from '../ledger/decisions.js';
import { commitsHolding, TRACE_PATH } from '../ledger/in-git.js';
import { acquireLock } from '../ledger/lock.js';
import { scanSegment } from '../ledger/read.js';
import { scrubSegment } from '../ledger/scrub.js';
import { keptDir, listSegments } from '../ledger/segments.js';
import { SegmentWriter } from '../ledger/writer.js';
import { refreshLessons } from '../lessons/refresh.js';
import { faultLog } from '../project/faults.js';
import type { Project } from '../project/project.js';
import { everyWorkTree } from '../project/work-trees.js';
import { rebuild } from '../replay/replay.js';
import { InputError } from '../support/errors.js';
import { statOf, unlessMissing } from '../support/files.js';
import { isTracked } from '../support/git.js';
import { decideForProject } from './commands.js';

const EVENTS_PER_RECORD = 200;
const LOCK_WAIT_MS = 15_000;

export interface Choice {
  ids: readonly string[];
  session?: string;
  /** Literal text. It is never stored. */
  match?: string;
  mode: LedgerPurged['mode'];
}

export interface Found {
  events: LedgerEvent[];
  /** Every file that holds one of them, or a damaged line with the text, with its segment's name. */
  files: Map<string, string>;
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const callOf = (event: LedgerEvent): string => ('callId' in event ? `${event.session} ${event.callId}` : event.id);

function search(project: Project, isChosen: (event: LedgerEvent) => boolean, leak: string | undefined): Found {
  const events = new Map<string, LedgerEvent>();
  const files = new Map<string, string>();
  for (const dir of [...everyWorkTree(project).map(({ trace }) => trace), keptDir(project)]) {
    for (const name of listSegments(dir).segments) {
      const path = join(dir, name);
      scanSegment(path, 0, (line) => {
        if (line.kind !== 'event') {
          if (leak && line.kind !== 'newer' && readFileSync(path).includes(leak)) files.set(path, name);
        } else if (line.event.type !== 'ledger.purged' && isChosen(line.event)) {
          events.set(line.event.id, line.event);
          files.set(path, name);
        }
      });
    }
  }
  return { events: [...events.values()], files };
}

/** Looks in every work tree and among the kept links. An id stands for all events of its call, which share its text. */
export function findToPurge(project: Project, { ids, session, match, mode }: Choice): Found {
  const named = ids.length > 0 ? search(project, ({ id }) => ids.includes(id), undefined).events : [];
  const unknown = ids.find((id) => !named.some((event) => event.id === id));
  if (unknown) throw new InputError(`no event has the id ${unknown}`);
  const calls = new Set(named.map(callOf));
  const leak = match && escaped(match);
  const holds = (event: LedgerEvent): boolean => !leak || JSON.stringify(event).includes(leak);
  const isChosen = (event: LedgerEvent): boolean =>
    (ids.length === 0 || calls.has(callOf(event))) && (!session || event.session === session) && holds(event);
  const found = search(project, isChosen, leak);
  const stubborn = leak && mode === 'mask' ? found.events.find((event) => holds(masked(event))) : undefined;
  if (stubborn) throw new InputError(`masking would leave that text in event ${stubborn.id}; purge without --mask`);
  return found;
}

function records(events: readonly LedgerEvent[], mode: Choice['mode']): Draft[] {
  return Array.from({ length: Math.ceil(events.length / EVENTS_PER_RECORD) }, (_, page) => ({
    type: 'ledger.purged',
    rev: 1,
    mode,
    events: events
      .slice(page * EVENTS_PER_RECORD, (page + 1) * EVENTS_PER_RECORD)
      .map((event) =>
        isDecision(event) ? { id: event.id } : { id: event.id, session: event.session, seq: event.seq },
      ),
  }));
}

function closeActiveSegment(project: Project): void {
  const release = acquireLock(project.local, LOCK_WAIT_MS);
  if (!release) throw new InputError("another process holds the ledger's lock; try again");
  try {
    new SegmentWriter(project).close();
  } finally {
    release();
  }
}

/** What git still has, which `orch` never rewrites. */
export interface Remains {
  commits: string[];
  /** The index holds an old copy until the change is staged. */
  staged: boolean;
}

/** The record goes first, so that readers hide the events even if the rest is cut short. */
export function purge(
  project: Project,
  settings: Settings,
  { events, files }: Found,
  { mode, match }: Choice,
): Remains {
  const trees = everyWorkTree(project).filter(({ dir }) => statOf(dir));
  decideForProject(project, settings, () => records(events, mode));
  const purges = purgesIn(readDecisions(project));
  for (const tree of trees) closeActiveSegment(tree);
  for (const path of files.keys()) scrubSegment(path, purges, match && escaped(match));
  for (const tree of trees) {
    for (const name of ['sessions', 'folded', 'snapshot', 'decisions', 'advice']) {
      rmSync(join(tree.cache, name), { recursive: true, force: true });
    }
    for (const log of [faultLog(tree), `${faultLog(tree)}.old`]) {
      if (match && unlessMissing(() => readFileSync(log))?.includes(escaped(match))) rmSync(log);
    }
    refreshLessons(tree, rebuild(tree).snapshot, 'person');
  }
  const segments = [...new Set(files.values())];
  const staged =
    project.repository !== undefined && segments.some((name) => isTracked(project.root, `${TRACE_PATH}/${name}`));
  return { commits: commitsHolding(project, segments), staged };
}
