import { describeCall } from '../../engine/describe.js';
import type { PastCall } from '../../engine/feature.js';
import { IdSet } from '../../platform/id-set.js';
import type { Project } from '../../platform/project.js';
import { everyWorkTree } from '../../platform/work-trees.js';
import { signalsOf, transcriptsAt } from '../import/discover.js';
import { workspaceOf } from '../import/playback.js';
import { withProgress } from '../import/progress.js';
import { newTally } from '../import/transcript-file.js';

/** Visits each tool call in the transcripts at `paths`, once, with its whole text. Nothing is stored. */
export async function eachPastCall(
  project: Project,
  paths: readonly string[],
  visit: (call: PastCall) => void,
): Promise<void> {
  const { recordings, bytes } = await transcriptsAt(paths);
  const roots = everyWorkTree(project).map(({ root }) => root);
  const [tally, seen] = [newTally(), new IdSet()];
  await withProgress(tally, bytes, async () => {
    for (const recording of recordings) {
      const workspace = workspaceOf(recording, { roots });
      for await (const signal of signalsOf(recording, tally)) {
        if (signal.kind !== 'pre' || !seen.add(`${signal.session} ${signal.call.id}`)) continue;
        const { session, call, atMs } = signal;
        visit({
          at: new Date(atMs).toJSON() ?? '',
          session,
          callId: call.id,
          facts: describeCall(call, signal, workspace),
        });
      }
    }
  });
}
