import { reportFault } from '../../engine/faults.js';
import { renew } from '../../engine/renew.js';
import { initialSession } from '../../engine/session.js';
import { DEFAULTS, isSwitchedOff, loadSettings, type Settings } from '../../engine/settings/settings.js';
import { messageOf } from '../../platform/errors.js';
import { stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { loadSession } from '../../store/cache/sessions.js';
import type { Latest } from '../../store/cache/snapshot.js';
import { currentSnapshot } from '../../store/cache/snapshot-cache.js';
import { storableId } from '../../store/redact.js';
import { SENDER } from '../delegation/response-formatter.js';
import { refreshLessons } from '../lessons/refresh.js';
import { findIntent, type Intent, type Intents, isOpen } from './intent.js';
import { loadIntents } from './load.js';
import { recentlyChangedUnder } from './recent-work.js';
import { selectionOf } from './selection.js';
import { cannotSelect, intentContext, promptSection } from './wording.js';

function recentFilesOf(snapshot: Latest, intent: Intent): string[] {
  return recentlyChangedUnder(snapshot.histories(), intent.id);
}

/** What selecting an intent returns: its scope, constraints and criteria, its recent history, and the lessons. */
export function briefOn(project: Project, settings: Settings, snapshot: Latest, intent: Intent): string {
  const lessons = settings.middleware.lessons.enabled ? refreshLessons(project, snapshot, 'nobody').body : '';
  return intentContext(intent, { files: recentFilesOf(snapshot, intent), lessons });
}

/** What `select_active_intent` answers: the intent's context, or the open intents if `id` is none of them. */
export function answerSelection(project: Project, id: string): { text: string; selected: boolean } {
  const { intents } = loadIntents(project);
  const intent = findIntent(intents, id);
  if (!intent || !isOpen(intent)) return { text: cannotSelect(intents, id), selected: false };
  return {
    text: briefOn(project, loadSettings(project).settings ?? DEFAULTS, currentSnapshot(project), intent),
    selected: true,
  };
}

interface Listener {
  session?: string;
  agent?: string;
  presetIntent?: string;
}

/** What an agent is told as it starts: the open intents, the selected one's context, and the lessons. */
export function briefing(
  project: Project,
  { middleware }: Settings,
  snapshot: Latest,
  { intents, lessons, who }: { intents: Intents; lessons: string; who: Listener },
): string[] {
  const prompted = middleware['intent-prompt'].enabled && intents.all.length > 0;
  const state = prompted && who.session ? loadSession(project, who.session) : initialSession('');
  const intent = prompted ? selectionOf(intents, state, who).intent : undefined;
  return stringsOf(
    prompted && promptSection(intents, intent),
    intent && intentContext(intent, { files: recentFilesOf(snapshot, intent), lessons: '' }),
    middleware.lessons.enabled && lessons && `${SENDER} keeps these lessons from earlier sessions.\n\n${lessons}`,
  );
}

/** The briefing for a host that builds its own system prompt. It records nothing, and is empty on any fault. */
export function systemPrompt(project: Project, { session, agent, presetIntent }: Listener): string {
  try {
    const { settings } = loadSettings(project);
    if (!settings || isSwitchedOff(project)) return '';
    const snapshot = currentSnapshot(project);
    const lessons = renew(project, snapshot, settings.middleware.lessons.enabled ? 'hook' : 'nobody').body;
    const who = { session: session && storableId(session), agent: agent && storableId(agent), presetIntent };
    return briefing(project, settings, snapshot, { intents: loadIntents(project).intents, lessons, who }).join('\n\n');
  } catch (error) {
    reportFault(project, session ?? 'prompt', messageOf(error));
    return '';
  }
}
