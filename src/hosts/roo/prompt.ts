import { DEFAULTS, isSwitchedOff, loadSettings } from '../../config/settings.js';
import { briefOn } from '../../engine/briefing.js';
import type { Signal } from '../../engine/signal.js';
import { upkeep } from '../../engine/upkeep.js';
import { storableId } from '../../events/redact.js';
import { findIntent, isOpen } from '../../intents/intent.js';
import { loadIntents } from '../../intents/load.js';
import { cannotSelect } from '../../intents/wording.js';
import { reportFault } from '../../project/faults.js';
import { findProject, type Project } from '../../project/project.js';
import { currentSnapshot } from '../../replay/snapshot-cache.js';
import { messageOf } from '../../support/errors.js';
import { memoryOf, presetIntent } from './agent.js';
import type { RooTask } from './types.js';

/** Runs `work` in the project at `cwd`. Undefined if there is none, it is switched off, or `work` faults. */
export function inProject<T>(cwd: string, work: (project: Project) => T): T | undefined {
  let project: Project | undefined;
  try {
    project = findProject(cwd);
    return project && !isSwitchedOff(project) ? work(project) : undefined;
  } catch (error) {
    if (project) reportFault(project, 'roo', messageOf(error));
    return undefined;
  }
}

/** What `select_active_intent` answers. */
export function selection(project: Project, id: string): { text: string; selected: boolean } {
  const { intents } = loadIntents(project);
  const intent = findIntent(intents, id);
  if (!intent || !isOpen(intent)) return { text: cannotSelect(intents, id), selected: false };
  const settings = loadSettings(project).settings ?? DEFAULTS;
  return { text: briefOn(project, settings, currentSnapshot(project), intent), selected: true };
}

/** A subagent's briefing, since that one records nothing and leaves the ledger's repair to a session's start. */
function briefing(project: Project, session: string): string {
  const { settings } = loadSettings(project);
  const origin = { session: storableId(session), cwd: project.root, attended: true, presetIntent: presetIntent() };
  const signal: Signal = { ...origin, kind: 'subagent-start' };
  return settings ? upkeep(project, settings, signal, loadIntents(project).intents).context.join('\n\n') : '';
}

/**
 * The open intents and the lessons, for the system prompt. Empty when there is nothing to say, and it never rejects.
 * Given the `task`, the text stays the same for that task, so that a new lesson does not void the prompt cache.
 */
export async function systemPromptSection(cwd: string, task?: RooTask): Promise<string> {
  const section = inProject(cwd, (project) => {
    if (!task) return briefing(project, 'none');
    const memory = memoryOf(project, task);
    memory.section ??= briefing(project, memory.session);
    return memory.section;
  });
  return section ?? '';
}
