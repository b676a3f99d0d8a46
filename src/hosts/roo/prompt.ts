import { reportFault } from '../../engine/faults.js';
import { isSwitchedOff } from '../../engine/settings/settings.js';
import { openEngine } from '../../features/index.js';
import { messageOf } from '../../platform/errors.js';
import { findProject, type Project } from '../../platform/project.js';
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

/**
 * The open intents and the lessons, for the system prompt. Empty when there is nothing to say, and it never rejects.
 * Given the `task`, the text stays the same for that task, so that a new lesson does not void the prompt cache.
 */
export async function systemPromptSection(cwd: string, task?: RooTask): Promise<string> {
  const section = inProject(cwd, (project) => {
    if (!task) return openEngine(project).systemPrompt({ presetIntent: presetIntent() });
    const memory = memoryOf(project, task);
    memory.section ??= openEngine(project).systemPrompt({ session: memory.session, presetIntent: presetIntent() });
    return memory.section;
  });
  return section ?? '';
}
