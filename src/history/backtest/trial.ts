/** One set of options, tried on past events. */

import type { Middleware, World } from '../../engine/middleware.js';
import { pipelineFor, projectionsOf, stamperOf } from '../../engine/pipeline.js';
import { SESSION } from '../../engine/session.js';
import type { Settings } from '../../engine/settings/settings.js';
import type { Action, HostEvent } from '../../engine/signal.js';
import type { Decision, Draft, SessionEvent, SuggestionMade, ToolRequested } from '../../events/types.js';
import type { Experience } from '../../features/delegation/experience.js';
import { beginFollowing, type FollowingWork, follow, reachOf } from '../../features/delegation/following-work.js';
import { delegation } from '../../features/delegation/index.js';
import { type Learned, learnFrom } from '../../features/delegation/learning.js';
import { suggestDelegation } from '../../features/delegation/middleware.js';
import type { Activity } from '../../features/delegation/projection.js';
import { activityIn } from '../../features/delegation/projection.js';
import type { Scores } from '../../features/delegation/score.js';
import { SCORES } from '../../features/delegation/weights.js';
import { intents } from '../../features/intents/index.js';
import { DEFAULT_HOST, hostNamed } from '../../hosts/index.js';
import { lazy, sumOf } from '../../platform/lists.js';
import { Journal, SessionFold } from '../../store/index.js';
import { idFrom } from '../import/ids.js';
import { NamesWorkspace } from '../import/names.js';

/** A placeholder workspace: events hold only relative paths. */
const NOWHERE = new NamesWorkspace('/project', [], []);

const PROJECTIONS = projectionsOf([intents, delegation]);

/** A suggestion that would have been made, and what really followed it. */
export interface Tried {
  project: string;
  made: SuggestionMade;
  work: FollowingWork;
}

export interface PastEvent {
  event: SessionEvent;
  project: string;
  /** Whether the model made this call in the same reply as the one before it, where a transcript says. */
  sameReply?: boolean;
  /** A gate denied the call before the policy saw it. */
  gated?: boolean;
}

/** Whom a trial plays for, and what they had decided by then. */
interface Player {
  person: string | undefined;
  decisions: readonly Decision[];
}

interface Played {
  project: string;
  fold: SessionFold;
  state: Activity;
  learned(): Learned;
  following: FollowingWork[];
  /** The calls at which the ledger's own suggestions were made, by the suggestion's id. */
  recorded: Map<string, string>;
}

/** Rebuilds an action from a call's kind, which is all that the policy needs. */
function actionOf({ kind }: ToolRequested): Action {
  if (kind === 'lookup') return { kind: 'read', paths: [] };
  if (kind === 'edit' || kind === 'write') return { kind: 'write', edits: [] };
  return kind === 'delegate' ? { kind: 'delegate', prompt: '' } : { kind: 'other' };
}

function hostEventOf(event: SessionEvent): HostEvent | undefined {
  switch (event.type) {
    case 'tool.requested':
      return {
        kind: 'pre',
        call: { id: event.callId, tool: event.tool, action: actionOf(event), inputChars: event.inputChars },
      };
    case 'turn.started':
      return { kind: 'turn-start' };
    case 'turn.ended':
      return { kind: 'turn-end' };
    case 'session.ended':
      return { kind: 'session-end' };
    default:
      return undefined;
  }
}

/** Replaces the `record` middleware with one that emits the stored event. */
function recordedAs({ v, id, at, session, seq, ...fields }: SessionEvent): Middleware {
  const events = [fields as Draft];
  return { name: 'record', stage: 'record', pre: () => ({ events }), lifecycle: () => ({ events }) };
}

export class Trial {
  readonly tried: Tried[] = [];
  calls = 0;
  /** What the main agents' lookups returned. */
  lookupChars = 0;
  private readonly sessions = new Map<string, Played>();

  constructor(
    readonly name: string,
    private readonly settings: Settings,
    private readonly scores: Scores = SCORES,
  ) {}

  play({ event, project, sameReply, gated }: PastEvent, player: Player): void {
    if (event.agent !== undefined) return;
    const played = this.sessions.get(event.session) ?? this.open(event, project);
    const { state } = played;
    const before = state.pace.episodeChars;
    const hostEvent = gated ? undefined : hostEventOf(event);
    const events = hostEvent ? this.decide(played, event, hostEvent, player) : this.fold(played, event);
    if (event.type === 'tool.requested') this.calls++;
    if (event.type === 'tool.completed') this.lookupChars += state.pace.episodeChars - before;
    for (const one of events) {
      played.following = played.following.filter((work) => follow(work, one, state.pace, state.window, sameReply));
      if (one.type !== 'suggestion.made') continue;
      const work = beginFollowing(reachOf(one.pattern), state.pace);
      played.following.push(work);
      this.tried.push({ project, made: one, work });
    }
    // Learn again at the points where the hook does.
    if (event.type === 'turn.ended' || event.type === 'session.started')
      played.learned = this.learning(project, event.at);
  }

  /** Lookups that followed an exploration suggestion, each counted once. */
  coveredChars(): number {
    const longest = new Map<string, number>();
    for (const { made, work } of this.tried) {
      const episode = `${made.session} ${work.stretch}`;
      if (work.reach === 'lookups' && !longest.has(episode)) longest.set(episode, work.chars);
    }
    return sumOf(longest.values(), (chars) => chars);
  }

  private learning(project: string, until: string): () => Learned {
    // Nobody was asked in a backtest, so its unanswered suggestions teach other sessions nothing.
    const taught = ({ state: { experience } }: Played): { experience: Experience } => ({
      experience: { ...experience, responses: experience.responses.filter(({ kind }) => kind !== 'ignored') },
    });
    return lazy(() =>
      learnFrom([...this.sessions.values()].filter((one) => one.project === project).map(taught), until),
    );
  }

  private open({ session, at }: SessionEvent, project: string): Played {
    const fold = SessionFold.empty(PROJECTIONS, session);
    const played: Played = {
      project,
      fold,
      state: activityIn(fold),
      learned: this.learning(project, at),
      following: [],
      recorded: new Map(),
    };
    this.sessions.set(session, played);
    return played;
  }

  private decide(
    played: Played,
    event: SessionEvent,
    hostEvent: HostEvent,
    { person, decisions }: Player,
  ): SessionEvent[] {
    const { fold } = played;
    const nowMs = Date.parse(event.at);
    const world: World = {
      settings: this.settings,
      dialect: (hostNamed(fold.of(SESSION).host) ?? DEFAULT_HOST).dialect,
      workspace: NOWHERE,
      config: () => undefined,
      // The policy asks for no other summary.
      summary: <State>(): State => played.learned() as State,
      person: () => person,
      nowMs,
      idFor: ({ type }) => (type === event.type ? event.id : idFrom(nowMs, `${event.id} ${type}`)),
    };
    const signal = { session: event.session, cwd: NOWHERE.project, attended: true, ...hostEvent };
    const journal = new Journal(fold, decisions, stamperOf(world));
    const [fault] = pipelineFor(signal, world, [], [recordedAs(event), suggestDelegation(this.scores)]).run(
      journal,
    ).faults;
    if (fault) throw new Error(fault);
    return journal.events as SessionEvent[];
  }

  private fold(played: Played, event: SessionEvent): SessionEvent[] {
    const kept = this.translate(played, event);
    if (kept) played.fold.add(kept);
    return kept ? [kept] : [];
  }

  /** Drops the ledger's suggestions, and moves their outcomes to the trial's if made at the same call. */
  private translate({ state, recorded }: Played, event: SessionEvent): SessionEvent | undefined {
    if (event.type === 'suggestion.made') recorded.set(event.id, event.callId);
    if (event.type === 'suggestion.made' || event.type === 'suggestion.ignored') return undefined;
    if (event.type === 'tool.refused' && event.reason === 'delegated') {
      return { ...event, type: 'tool.completed', status: 'rejected', resultChars: 0 };
    }
    if (!('suggestion' in event)) return event;
    const callId = recorded.get(event.suggestion);
    const same = state.suggestions.find(({ made }) => made.callId === callId && made.pattern === event.pattern);
    return same && { ...event, suggestion: same.made.id };
  }
}
