import type { Settings } from '../config/settings.js';
import { filesChangedUnder } from '../intents/briefing.js';
import type { Intent } from '../intents/intent.js';
import { intentContext } from '../intents/wording.js';
import { refreshLessons } from '../lessons/refresh.js';
import type { Project } from '../project/project.js';
import type { Snapshot } from '../replay/snapshot.js';

export function recentFilesOf(snapshot: Snapshot, intent: Intent): string[] {
  return filesChangedUnder(
    snapshot.recent().map(({ history }) => history),
    intent.id,
  );
}

/** What selecting an intent returns: its scope, constraints and criteria, its recent history, and the lessons. */
export function briefOn(project: Project, settings: Settings, snapshot: Snapshot, intent: Intent): string {
  const lessons = settings.middleware.lessons.enabled ? refreshLessons(project, snapshot, 'nobody').body : '';
  return intentContext(intent, { files: recentFilesOf(snapshot, intent), lessons });
}
