import type { PastPrompt, PromptsRead } from '../../engine/feature.js';
import { IdSet } from '../../platform/id-set.js';
import type { Project } from '../../platform/project.js';
import { everyWorkTree } from '../../platform/work-trees.js';
import { transcriptsAt, transcriptsOf } from './discover.js';
import { withProgress } from './progress.js';
import { newTally, openTranscript } from './transcript-file.js';

/** Visits what the person typed in the transcripts at `paths`, or with none in this project's. Nothing is stored. */
export async function eachPastPrompt(
  project: Project,
  paths: readonly string[],
  visit: (prompt: PastPrompt) => void,
): Promise<PromptsRead> {
  const roots = everyWorkTree(project).map(({ root }) => root);
  const { recordings, bytes } = await (paths.length > 0 ? transcriptsAt(paths) : transcriptsOf(roots));
  const [tally, seen] = [newTally(), new IdSet()];
  let prompts = 0;
  const typed = (text: string, atMs: number): void => {
    // A resumed or forked session repeats a prompt under another id, but with its first time.
    if (!seen.add(`${atMs} ${text}`)) return;
    prompts++;
    visit({ text, atMs });
  };
  await withProgress(tally, bytes, async () => {
    for (const { path, reader } of recordings.flatMap(({ parts }) => parts)) {
      for await (const signal of reader.signals({ ...openTranscript(path, tally), interjected: typed })) {
        if (signal.kind === 'turn-start' && signal.prompt) typed(signal.prompt, signal.atMs);
      }
    }
  });
  return { prompts, unreadable: tally.unreadable };
}
