/** Derives lessons from the ledger, keeps `lessons/CLAUDE.md` current, and tells them to agents. */
import type { Feature } from '../../engine/feature.js';
import { isOn } from '../../engine/settings/settings.js';
import { SENDER } from '../../engine/signal.js';
import { LESSONS } from './derive.js';
import { RECALLED, recallLessons } from './middleware.js';
import { newsFor } from './news.js';
import { bodyOf, refreshLessons } from './refresh.js';
import { TOLD, tellOnTouch } from './touch.js';

export const lessons: Feature = {
  projections: [RECALLED, TOLD],
  middleware: [recallLessons, tellOnTouch],

  refresh({ store, settings }, by): void {
    if (by === 'person' || isOn(settings, 'lessons')) refreshLessons(store, by);
  },

  notices: (context, attended) => (isOn(context.settings, 'lessons') ? newsFor(context, attended) : []),

  brief({ project, store, settings }, { occasion }): string[] {
    const body = isOn(settings, 'lessons') && bodyOf(project, store.aggregate(LESSONS, 'quick'));
    if (!body) return [];
    return [occasion === 'selection' ? body : `${SENDER} keeps these lessons from earlier sessions.\n\n${body}`];
  },
};
