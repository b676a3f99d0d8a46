import { readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Draft, isDecision, type LedgerEvent, type LedgerPurged } from '../events/types.js';
import { InputError } from '../platform/errors.js';
import { statOf, unlessMissing } from '../platform/files.js';
import { escaped } from '../platform/json.js';
import { linkOnWayTo } from '../platform/links.js';
import { type Project, toPosix } from '../platform/project.js';
import { everyLocalDir, everyWorkTree } from '../platform/work-trees.js';
import { closeOpenSegments, writeDecisions } from './append.js';
import { dropCaches } from './cache/drop.js';
import { readDecisions } from './decisions.js';
import type { Stamper } from './journal.js';
import { masked } from './purges.js';
import { adoptLocalState } from './rescue.js';
import { copiesInGit, readBlobs, shortId } from './segments/in-git.js';
import { decodeLine, type EventLine } from './segments/line.js';
import { bytesIn, scanSegment, unpacked } from './segments/read.js';
import { scrubSegment } from './segments/scrub.js';
import { keptDir, listKept, listSegments } from './segments/segments.js';
import type { Store } from './store.js';

const EVENTS_PER_RECORD = 200;

export interface Choice {
  ids: readonly string[];
  session?: string;
  /** Literal text. It is never stored. */
  match?: string;
  mode: LedgerPurged['mode'];
}

/** What git still has, which `orch` never rewrites. */
export interface Remains {
  commits: string[];
  /** The index holds an old copy until the change is staged. */
  staged: boolean;
}

export interface Found {
  /** Those in files, and those that only git holds and that no earlier purge covers. */
  events: LedgerEvent[];
  /** Every segment that holds one of them, or a damaged line with the text. */
  files: Set<string>;
  remains: Remains;
}

const callOf = (event: LedgerEvent): string =>
  'callId' in event && event.callId ? `${event.session} ${event.callId}` : event.id;

interface Query {
  isChosen(event: LedgerEvent): boolean;
  /** Every line of a chosen event holds one of these, which spares parsing the rest of history. */
  needles: readonly string[];
  /** Counts wherever it is found, in an event or not. */
  leak?: string;
}

function search(project: Project, { isChosen, needles, leak }: Query): Found & { onlyInGit: Set<string> } {
  const events = new Map<string, LedgerEvent>();
  const files = new Set<string>();
  const take = (line: EventLine): boolean => {
    const chosen = line.event.type !== 'ledger.purged' && isChosen(line.event);
    if (chosen && !events.has(line.event.id)) events.set(line.event.id, line.event);
    return chosen;
  };
  const inTrees = everyWorkTree(project).flatMap((tree) =>
    listSegments(tree).segments.map((name) => join(tree.trace, name)),
  );
  for (const path of [...inTrees, ...listKept(project).map((name) => join(keptDir(project), name))]) {
    let damaged = false;
    scanSegment(path, 0, (line) => {
      if (line.kind !== 'event') damaged ||= line.kind !== 'newer';
      else if (take(line)) files.add(path);
    });
    if (damaged && leak && bytesIn(path).includes(leak)) files.add(path);
  }
  const inFiles = events.size;
  const commits = new Set<string>();
  let staged = false;
  const mentions = (text: string): boolean => needles.some((needle) => text.includes(needle));
  for (const copy of readBlobs(project, copiesInGit(project))) {
    const text = unpacked(copy.name, copy.bytes).toString();
    const lines = mentions(text) ? text.split('\n').filter(mentions).map(decodeLine) : [];
    if (lines.filter((line) => (line?.kind === 'event' ? take(line) : leak)).length === 0) continue;
    if (copy.commit) commits.add(copy.commit);
    staged ||= copy.staged;
  }
  const remains = { commits: [...commits].map((commit) => shortId(project, commit)), staged };
  return { events: [...events.values()], files, remains, onlyInGit: new Set([...events.keys()].slice(inFiles)) };
}

/**
 * Looks in every work tree, among the kept links and in git, so that the record also covers what another branch
 * will bring. An id stands for all events of its call, which share its text.
 */
export function findToPurge(project: Project, { ids, session, match, mode }: Choice): Found {
  adoptLocalState(project);
  const named = ids.length > 0 ? search(project, { isChosen: ({ id }) => ids.includes(id), needles: ids }).events : [];
  const unknown = ids.find((id) => !named.some((event) => event.id === id));
  if (unknown) throw new InputError(`no event has the id ${unknown}`);
  const calls = new Set(named.map(callOf));
  const leak = match && escaped(match);
  const holds = (event: LedgerEvent): boolean => !leak || JSON.stringify(event).includes(leak);
  const isChosen = (event: LedgerEvent): boolean =>
    (ids.length === 0 || calls.has(callOf(event))) && (!session || event.session === session) && holds(event);
  const marks = session ? [session] : named.map((event) => ('callId' in event && event.callId) || event.id);
  const { events, files, remains, onlyInGit } = search(project, {
    isChosen,
    needles: leak ? [leak, match] : marks,
    leak,
  });
  const stubborn = leak && mode === 'mask' ? events.find((event) => holds(masked(event))) : undefined;
  if (stubborn) throw new InputError(`masking would leave that text in event ${stubborn.id}; purge without --mask`);
  const earlier = readDecisions(project).purges;
  const isCovered = (id: string): boolean => earlier.get(id) === mode || earlier.get(id) === 'remove';
  return { events: events.filter(({ id }) => !(onlyInGit.has(id) && isCovered(id))), files, remains };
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

/**
 * The record goes first, so that readers hide the events even if the rest is cut short. Gives the work trees whose
 * generated files must now be rebuilt.
 */
export function purge(store: Store, stamper: Stamper, { events, files }: Found, { mode, match }: Choice): Project[] {
  const { project } = store;
  const trees = everyWorkTree(project);
  const present = trees.filter(({ dir }) => statOf(dir));
  const recorded = store.append(undefined, stamper, (journal) => {
    journal.add(records(events, mode));
    return journal.events;
  });
  // A work tree whose segments change needs the record too, or its commit would not verify in another clone.
  for (const tree of present.filter(({ root }) => root !== project.root)) {
    if ([...files].some((path) => path.startsWith(tree.trace + sep))) writeDecisions(tree, recorded);
  }
  const { purges } = readDecisions(project);
  for (const tree of trees) closeOpenSegments(tree);
  for (const path of files) scrubSegment(path, purges, match && escaped(match));
  for (const local of everyLocalDir(project)) dropCaches(local);
  return present;
}

/** Files of `.orchestration` that hold `match`. After a purge those are people's, other tools' or a newer format's. */
export function filesHolding(project: Project, match: string): string[] {
  const filesOf = (tree: Project): string[] => {
    if (linkOnWayTo(tree, tree.dir)) return [];
    const entries = unlessMissing(() => readdirSync(tree.dir, { recursive: true, withFileTypes: true })) ?? [];
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    return paths.filter((path) => !linkOnWayTo(tree, path));
  };
  return everyWorkTree(project)
    .flatMap(filesOf)
    .filter((path) => {
      const bytes = bytesIn(path);
      return bytes.includes(match) || bytes.includes(escaped(match));
    })
    .map((path) => toPosix(relative(project.root, path)));
}
