import { decodeTime } from 'ulid';
import type { ShellIdentified } from '../../events/shells.js';
import type { BranchEntered, LedgerPurged } from '../../events/types.js';
import { isDecision, type SessionEvent } from '../../events/types.js';
import { BRANCHES, type Branches, currentBranch, DETACHED, enter } from '../../features/recording/branch.js';
import { IdSet } from '../../platform/id-set.js';
import type { Project } from '../../platform/project.js';
import { everyWorkTree } from '../../platform/work-trees.js';
import { read } from '../../store/index.js';
import { idFrom, isImported } from './ids.js';

/** How far a hook's time may differ from the transcript's, as a hook takes time to start. */
const SLACK_MS = 5000;
/** A call id this long is taken to be unique across sessions. */
const UNIQUE_ID_CHARS = 20;

interface Held {
  seq: number;
  /** The period in which a hook recorded the session. */
  hookedFromMs: number;
  hookedToMs: number;
  purgedToMs: number;
  /** Where the session stands by the ledger, and by its transcript as far as that has been read. */
  stored: Branches;
  heard: Branches;
  /** The call whose end this import added last. */
  ended?: string;
  /** It waits for its call's `tool.requested`, and is stored only with that. */
  identified?: ShellIdentified;
}

/** The keys that identify an event, even if a hook gave it another id and time. */
function keysOf(event: SessionEvent): string[] {
  const { id, session, type } = event;
  if (type === 'subagent.started' || type === 'subagent.finished') return [id, `${session} ${type} ${event.agent}`];
  if (type === 'tool.refused') return event.action === 'deny' ? [`${session} tool.completed ${event.callId}`] : [];
  if (type !== 'tool.requested' && type !== 'tool.completed') return [id];
  const own = `${session} ${type} ${event.callId}`;
  // A forked session repeats its parent's calls under a new session id.
  return event.callId.length < UNIQUE_ID_CHARS ? [own] : [own, `${event.at} ${type} ${event.callId}`];
}

/** The `branch.entered` that the ledger lacks for `event` to lie on its branch. */
function branchBefore({ id, at, session, agent }: SessionEvent, held: Held): BranchEntered[] {
  const branch = currentBranch(held.heard, agent);
  if (branch === undefined || branch === currentBranch(held.stored, agent)) return [];
  const entered: BranchEntered = {
    v: 2,
    id: idFrom(Date.parse(at), `branch of ${id}`),
    type: 'branch.entered',
    at,
    session,
    seq: ++held.seq,
    ...(agent && { agent }),
    ...(branch !== DETACHED && { branch }),
  };
  enter(held.stored, entered);
  return [entered];
}

/** What the ledger has, or has had purged, so that an import adds only the rest. */
export class Known {
  private readonly keys = new IdSet();
  private readonly sessions = new Map<string, Held>();
  private readonly withheldCalls = new Set<string>();

  /** Reads every work tree, since a merge will bring their segments here. */
  constructor(project: Project) {
    for (const tree of everyWorkTree(project)) {
      for (const event of read(tree)) {
        if (!isDecision(event)) this.note(event);
        else if (event.type === 'ledger.purged') this.notePurge(event);
      }
    }
  }

  /**
   * What is to be stored for the event, numbered after what its session has. A change of branch is stored only with
   * the next new event, and a commit only with the end of its call, so that a session which a hook or an older
   * release recorded gains none behind its end.
   */
  admit(event: SessionEvent, idsDifferFromHooks: boolean = false): SessionEvent[] {
    const held = this.held(event.session);
    if (event.type === 'branch.entered') enter(held.heard, event);
    if (event.type === 'commit.made') return held.ended === event.callId ? [{ ...event, seq: ++held.seq }] : [];
    if (event.type === 'shell.identified') {
      held.identified = event;
      return [];
    }
    if (event.type === 'tool.completed') held.ended = undefined;
    if (event.type === 'branch.entered' || !this.isNew(event, held, idsDifferFromHooks)) return [];
    if (event.type === 'tool.completed') held.ended = event.callId;
    if (event.type === 'session.started') return [{ ...event, seq: ++held.seq, imported: true }];
    const { identified } = held;
    const isItsCall = event.type === 'tool.requested' && event.callId === identified?.callId;
    const entered = branchBefore(event, held);
    return [...entered, ...(isItsCall ? [identified, event] : [event]).map((one) => ({ ...one, seq: ++held.seq }))];
  }

  /** Where ids differ from the hooks', only its time can show that a hook has recorded it. */
  private isNew(event: SessionEvent, held: Held, idsDifferFromHooks: boolean): boolean {
    const atMs = Date.parse(event.at);
    const call = 'callId' in event ? event.callId : undefined;
    // A purge records times but no call ids, so everything up to the last purged event stays out.
    if (atMs <= held.purgedToMs || (call && this.withheldCalls.has(call))) {
      if (call && !this.withheldCalls.delete(call)) this.withheldCalls.add(call);
      return false;
    }
    const hooked = atMs >= held.hookedFromMs - SLACK_MS && atMs <= held.hookedToMs + SLACK_MS;
    if (hooked && (idsDifferFromHooks || (!call && !event.agent))) return false;
    if (event.type === 'session.started' && event.source !== 'compact' && held.seq > 0) return false;
    return keysOf(event).filter((key) => !this.keys.add(key)).length === 0;
  }

  private note(event: SessionEvent): void {
    const held = this.held(event.session);
    for (const key of keysOf(event)) this.keys.add(key);
    held.seq = Math.max(held.seq, event.seq);
    if (event.type === 'branch.entered' && event.seq > held.stored.seq) enter(held.stored, event);
    if (isImported(event.id)) return;
    held.hookedFromMs = Math.min(held.hookedFromMs, Date.parse(event.at));
    held.hookedToMs = Math.max(held.hookedToMs, Date.parse(event.at));
  }

  private notePurge({ events }: LedgerPurged): void {
    for (const { id, session, seq = 0 } of events) {
      if (session === undefined) continue;
      const held = this.held(session);
      held.seq = Math.max(held.seq, seq);
      held.purgedToMs = Math.max(held.purgedToMs, decodeTime(id) + SLACK_MS);
    }
  }

  private held(session: string): Held {
    const never = Number.NEGATIVE_INFINITY;
    const held = this.sessions.get(session) ?? {
      seq: 0,
      hookedFromMs: -never,
      hookedToMs: never,
      purgedToMs: never,
      stored: BRANCHES.initial(session),
      heard: BRANCHES.initial(session),
    };
    this.sessions.set(session, held);
    return held;
  }
}
