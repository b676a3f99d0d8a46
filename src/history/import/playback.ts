import { noAdvice } from '../../engine/advice.js';
import { withStorableIds } from '../../engine/engine.js';
import { MIDDLEWARE, pipelineFor } from '../../engine/pipeline.js';
import { initialSession, type SessionState } from '../../engine/session.js';
import type { Settings } from '../../engine/settings/settings.js';
import { type Draft, isDecision, type SessionEvent } from '../../events/types.js';
import { NO_DECISIONS } from '../../features/delegation/preferences.js';
import type { Intents } from '../../features/intents/intent.js';
import type { TimedSignal } from '../../hosts/transcript.js';
import { lazy } from '../../platform/lists.js';
import { type Recording, signalsOf } from './discover.js';
import { idFrom } from './ids.js';
import { NamesWorkspace } from './names.js';
import type { Tally } from './transcript-file.js';

/** The past cannot be gated or advised. */
const INTERVENING = new Set(['scope-watch', 'guard', 'intent-gate', 'stale-write', 'delegation']);
const RECORDING = MIDDLEWARE.filter(({ name }) => !INTERVENING.has(String(name)));

/** The last moment with a four-digit year, as the ledger's times have. */
const MAX_TIME_MS = Date.UTC(9999, 11, 31);

export interface Stage {
  settings: Settings;
  intents: Intents;
  /** This project's folder in each of its work trees. */
  roots: readonly string[];
}

function identityOf(signal: TimedSignal, draft: Draft): string {
  const subject = 'call' in signal ? signal.call.id : 'callId' in draft ? draft.callId : '';
  return [signal.session, signal.agent, draft.type, subject, 'source' in draft ? draft.source : ''].join('\n');
}

export function workspaceOf({ cwd, reader }: Recording, { roots }: Stage): NamesWorkspace {
  return new NamesWorkspace(cwd, roots, reader.workTreeFolders);
}

/** Passes a recording through the hook's own pipeline. Gives each signal with the events that it led to. */
export async function* playBack(
  recording: Recording,
  stage: Stage,
  tally: Tally,
): AsyncGenerator<{ signal: TimedSignal; events: SessionEvent[] }> {
  const states = new Map<string, SessionState>();
  // Today's default intent says nothing of a past session.
  const intents: Intents = { all: stage.intents.all };
  const world = {
    settings: stage.settings,
    dialect: recording.reader.dialect,
    workspace: workspaceOf(recording, stage),
    intents: (): Intents => intents,
    advice: lazy(noAdvice),
  };
  for await (const heard of signalsOf(recording, tally)) {
    if (!(heard.atMs >= 0 && heard.atMs <= MAX_TIME_MS)) {
      tally.unreadable++;
      continue;
    }
    const signal = { ...withStorableIds(heard), atMs: Math.floor(heard.atMs) };
    const state = states.get(signal.session) ?? initialSession(signal.session);
    states.set(signal.session, state);
    const idFor = (draft: Draft): string => idFrom(signal.atMs, identityOf(signal, draft));
    const { events } = pipelineFor(signal, { ...world, nowMs: signal.atMs, idFor }, RECORDING)(state, NO_DECISIONS);
    yield { signal, events: events.filter((event): event is SessionEvent => !isDecision(event)) };
  }
}
