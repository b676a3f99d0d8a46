import type { MaskOptions } from '../analysis/secrets/mask.js';
import { evolveSession, type SessionState } from '../engine/session.js';
import type { PrivacyOptions } from '../engine/settings/registry.js';
import { type Draft, FORMAT_VERSION, isDecision, type LedgerEvent } from '../events/types.js';
import { type Decisions, evolveDecisions } from '../features/delegation/preferences.js';
import { redact } from './redact.js';

export interface Stamper {
  nowMs: number;
  idFor(draft: Draft): string;
  masking: MaskOptions;
}

export function maskingFor(privacy: Required<PrivacyOptions>, folders: MaskOptions): MaskOptions {
  return { ...folders, patterns: privacy.patterns.map((source) => new RegExp(source, 'g')) };
}

/** Turns drafts into events: masked, numbered, and folded at once so that the next decision sees them. */
export class Journal {
  readonly events: LedgerEvent[] = [];

  constructor(
    readonly state: SessionState | undefined,
    public decisions: Decisions,
    private readonly stamper: Stamper,
  ) {}

  add(drafts: readonly Draft[]): void {
    const { state, stamper } = this;
    for (const draft of drafts) {
      const event = {
        v: FORMAT_VERSION,
        id: stamper.idFor(draft),
        type: draft.type,
        at: new Date(stamper.nowMs).toISOString(),
        ...(state && { session: state.id }),
        ...(state && !('rev' in draft) && { seq: state.seq + 1 }),
        ...(redact(draft, stamper.masking) as object),
      } as LedgerEvent;
      this.events.push(event);
      if (isDecision(event)) this.decisions = evolveDecisions(this.decisions, event);
      else if (state) evolveSession(state, event);
    }
  }
}
