import { byRevision, byTime } from '../../events/order.js';
import type { LedgerEvent } from '../../events/types.js';
import { type Decision, isDecision, type SessionEvent } from '../../events/types.js';
import { preferenceFor, preferencesIn } from '../../features/delegation/preferences.js';
import { IdSet } from '../../platform/id-set.js';
import type { Project } from '../../platform/project.js';
import { read } from '../../store/index.js';
import type { Recording } from '../import/discover.js';
import { type PlaybackContext, playBack, workspaceOf } from '../import/playback.js';
import type { Tally } from '../import/transcript-file.js';
import type { PastEvent, Trial } from './trial.js';

/**
 * Each change of what holds for `person`, as a decision of the project's. A backtest cannot delegate, so under Always
 * a suggestion is just a suggestion.
 */
function preferenceHistory(decisions: readonly Decision[], person: string | undefined): Decision[] {
  const changes = decisions
    .filter((one) => 'pattern' in one)
    .filter((one) => !('person' in one) || one.person === person)
    .sort(byTime);
  return changes.map(({ id, at, pattern }, index) => {
    const past = changes.slice(0, index + 1).sort(byRevision);
    const preferences = preferencesIn(
      ({ evolve, initial }) => past.reduce(evolve, initial()),
      () => person,
    );
    const change = { v: 1, id, at, rev: index + 1, pattern } as const;
    return preferenceFor(preferences, pattern) === 'never'
      ? { ...change, type: 'preference.set', action: 'never' }
      : { ...change, type: 'preference.cleared' };
  });
}

/** Feeds past events to several trials at once, so that transcripts are read once. */
export class Backtest {
  /** Each session's latest call, until the next event shows whether a gate denied it. */
  private readonly held = new Map<string, PastEvent>();
  /** The model's reply that made each session's latest call. */
  private readonly replies = new Map<string, string | undefined>();
  private readonly preferences: Decision[];

  constructor(
    private readonly trials: readonly Pick<Trial, 'play'>[],
    decisions: Iterable<LedgerEvent>,
    /** Every session is played as if it were this person's. */
    private readonly person?: string,
  ) {
    this.preferences = preferenceHistory([...decisions].filter(isDecision), person);
  }

  overLedger(project: Project): void {
    for (const event of read(project)) if (!isDecision(event)) this.take(event, '.');
    this.finish();
  }

  async overTranscripts(recordings: readonly Recording[], context: PlaybackContext, tally: Tally): Promise<void> {
    const seen = new IdSet();
    for (const recording of recordings) {
      const { project } = workspaceOf(recording, context);
      for await (const { signal, events } of playBack(recording, context, tally)) {
        for (const event of events) if (seen.add(event.id)) this.take(event, project, signal.reply);
      }
      this.finish();
    }
  }

  private take(event: SessionEvent, project: string, reply?: string): void {
    if (event.agent !== undefined) return;
    const call = this.held.get(event.session);
    const gated = event.type === 'tool.refused' && event.action === 'deny' && event.reason !== 'delegated';
    if (call) this.play({ ...call, gated });
    this.held.delete(event.session);
    if (event.type !== 'tool.requested') {
      this.play({ event, project });
      return;
    }
    const sameReply = reply === undefined ? undefined : reply === this.replies.get(event.session);
    this.replies.set(event.session, reply);
    this.held.set(event.session, { event, project, sameReply });
  }

  private finish(): void {
    for (const call of this.held.values()) this.play(call);
    this.held.clear();
  }

  private play(past: PastEvent): void {
    const decisions = this.preferences.filter(({ at }) => at < past.event.at);
    for (const trial of this.trials) trial.play(past, { decisions, person: this.person });
  }
}
