import type { ConfigFile } from '../../engine/config-file.js';
import { middlewareOf, pipelineFor, projectionsOf, stamperOf } from '../../engine/pipeline.js';
import type { Settings } from '../../engine/settings/settings.js';
import { withStorableIds } from '../../engine/storable-ids.js';
import { type Draft, isDecision, type SessionEvent } from '../../events/types.js';
import { FEATURES } from '../../features/index.js';
import type { Intents } from '../../features/intents/intent.js';
import { INTENTS_FILE } from '../../features/intents/load.js';
import type { TimedSignal } from '../../hosts/transcript.js';
import type { Latest, Summary } from '../../store/index.js';
import { Journal, SessionFold } from '../../store/index.js';
import { type Recording, signalsOf } from './discover.js';
import { idFrom } from './ids.js';
import { NamesWorkspace } from './names.js';
import type { Tally } from './transcript-file.js';

/** The middleware that records. Past calls are not gated or advised. */
const RECORDING = middlewareOf(FEATURES).filter(({ stage }) => stage === 'describe' || stage === 'record');

const PROJECTIONS = projectionsOf(FEATURES);
const NO_HISTORY: Latest = { latest: () => [], decided: (projection) => projection.initial() };

/** The latest time that the ledger can store: years have four digits. */
const MAX_TIME_MS = Date.UTC(9999, 11, 31);

export interface PlaybackContext {
  settings: Settings;
  intents: Intents;
  /** This project's folder in each of its work trees. */
  roots: readonly string[];
}

function identityOf(signal: TimedSignal, draft: Draft): string {
  const subject = 'call' in signal ? signal.call.id : 'callId' in draft ? draft.callId : '';
  return [signal.session, signal.agent, draft.type, subject, 'source' in draft ? draft.source : ''].join('\n');
}

export function workspaceOf({ cwd, reader }: Recording, { roots }: Pick<PlaybackContext, 'roots'>): NamesWorkspace {
  return new NamesWorkspace(cwd, roots, reader.workTreeFolders);
}

/** Passes a recording through the hook's own pipeline. Gives each signal with the events that it led to. */
export async function* playBack(
  recording: Recording,
  context: PlaybackContext,
  tally: Tally,
): AsyncGenerator<{ signal: TimedSignal; events: SessionEvent[] }> {
  const folds = new Map<string, SessionFold>();
  // Today's default intent says nothing of a past session.
  const intents: Intents = { all: context.intents.all };
  const base = {
    settings: context.settings,
    dialect: recording.reader.dialect,
    workspace: workspaceOf(recording, context),
    config: <T>(file: ConfigFile<T>): T | undefined => (file.name === INTENTS_FILE.name ? (intents as T) : undefined),
    summary: <State>({ derive }: Summary<State>): State => derive(NO_HISTORY),
  };
  for await (const heard of signalsOf(recording, tally)) {
    if (!(heard.atMs >= 0 && heard.atMs <= MAX_TIME_MS)) {
      tally.unreadable++;
      continue;
    }
    const signal = { ...withStorableIds(heard), atMs: Math.floor(heard.atMs) };
    const fold = folds.get(signal.session) ?? SessionFold.empty(PROJECTIONS, signal.session);
    folds.set(signal.session, fold);
    const idFor = (draft: Draft): string => idFrom(signal.atMs, identityOf(signal, draft));
    const world = { ...base, nowMs: signal.atMs, idFor };
    const journal = new Journal(fold, [], stamperOf(world));
    const { faults } = pipelineFor(signal, world, FEATURES, RECORDING).run(journal);
    if (faults.length > 0) tally.unreadable++;
    const { events } = journal;
    yield { signal, events: events.filter((event): event is SessionEvent => !isDecision(event)) };
  }
}
