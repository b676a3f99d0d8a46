import type { Engine } from '../../engine/engine.js';
import type { Context, Listener } from '../../engine/feature.js';
import { isOn } from '../../engine/settings/settings.js';
import { stringsOf } from '../../platform/json.js';
import { groupBy, unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import { type Store, type Summary, storableId } from '../../store/index.js';
import { TRAIL } from '../recording/trail.js';
import { findIntent, type Intent, isOpen } from './intent.js';
import { intentsOf, loadIntents } from './load.js';
import { CHOICES, selectionOf } from './selection.js';
import { cannotSelect, intentContext, promptSection } from './wording.js';

/** The files that recent sessions changed under each intent, the latest first. */
const RECENT_WORK: Summary<[intent: string, files: string[]][]> = {
  over: 'latest',
  name: 'recent-work',
  derive(ledger) {
    const work = ledger.latest(TRAIL).flatMap((trail) => trail.work);
    const byIntent = groupBy(
      work.sort((a, b) => compareText(b.at, a.at)),
      ({ intent }) => intent,
    );
    return [...byIntent].map(([intent, own]) => [intent, unique(own.flatMap(({ files }) => files.toReversed()))]);
  },
};

function recentFilesOf(store: Store, { id }: Intent, haste?: 'quick'): string[] {
  return new Map(store.aggregate(RECENT_WORK, haste)).get(id) ?? [];
}

/** What selecting an intent returns: its scope, constraints and criteria, its recent history, and what other features add. */
export function briefOn(engine: Engine, intent: Intent, session?: string): string {
  const files = recentFilesOf(engine.store, intent);
  const added = engine.brief({ occasion: 'selection', intent: intent.id, session: session && storableId(session) });
  return intentContext(intent, { files, lessons: added.join('\n\n') });
}

/** What `select_active_intent` answers: the intent's context, or the open intents if `id` is none of them. */
export function answerSelection(engine: Engine, id: string, session?: string): { text: string; selected: boolean } {
  const { intents } = loadIntents(engine.project);
  const intent = findIntent(intents, id);
  if (!intent || !isOpen(intent)) return { text: cannotSelect(intents, id), selected: false };
  return { text: briefOn(engine, intent, session), selected: true };
}

/** What an agent is told as it starts: the open intents, and the selected one's context. */
export function briefOnIntents(context: Context, listener: Listener): string[] {
  const { settings, store } = context;
  const intents = intentsOf(context);
  const isStart = listener.occasion !== 'selection' && listener.occasion !== 'late';
  if (!isStart || !isOn(settings, 'intent-prompt') || intents.all.length === 0) return [];
  const choices = listener.session ? store.aggregate(CHOICES, listener.session) : undefined;
  const { intent } = selectionOf(intents, choices, listener);
  return stringsOf(
    promptSection(intents, intent),
    intent && intentContext(intent, { files: recentFilesOf(store, intent, 'quick'), lessons: '' }),
  );
}
