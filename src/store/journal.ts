import type { MaskOptions } from '../analysis/secrets/mask.js';
import { type Decision, type Draft, isDecision, type LedgerEvent } from '../events/types.js';
import { flawOf } from '../events/validate.js';
import { EVENT_TYPES } from '../events/validators.generated.js';
import { foldDecisions, type SessionFold } from './fold.js';
import type { DecisionProjection, SessionProjection } from './projection.js';
import { redact } from './redact.js';

/** What a draft needs in order to become an event. */
export interface Stamper {
  nowMs: number;
  idFor(draft: Draft): string;
  masking: MaskOptions;
}

/** The events of one append. Each is masked, numbered and folded as it is added, so that the next decision sees it. */
export class Journal {
  readonly events: LedgerEvent[] = [];

  /** Without a `session`, it takes only decisions. */
  constructor(
    private readonly session: SessionFold | undefined,
    private readonly decisions: readonly Decision[],
    private readonly stamper: Stamper,
  ) {}

  stateOf<State>(projection: SessionProjection<State> | DecisionProjection<State>): State {
    if (projection.over === 'decisions') {
      return foldDecisions(projection, [...this.decisions, ...this.events.filter(isDecision)]);
    }
    if (!this.session) throw new Error(`"${projection.name}" has no state outside a session`);
    return this.session.of(projection);
  }

  /** Throws on a draft that breaks the schema, and keeps those before it. */
  add(drafts: readonly Draft[]): void {
    for (const draft of drafts) {
      const event = this.stamp(draft);
      const flaw = flawOf(event);
      if (flaw) throw new Error(`refused to write a ${event.type} event: ${flaw}`);
      this.events.push(event);
      if (!isDecision(event)) this.session?.add(event);
    }
  }

  private stamp(draft: Draft): LedgerEvent {
    const { stamper } = this;
    const place = this.session?.folded;
    return {
      v: EVENT_TYPES.get(draft.type)?.version,
      id: stamper.idFor(draft),
      type: draft.type,
      at: new Date(stamper.nowMs).toISOString(),
      ...(place && { session: place.session }),
      ...(place && !('rev' in draft) && { seq: place.seq + 1 }),
      ...(redact(draft, stamper.masking) as object),
    } as LedgerEvent;
  }
}
