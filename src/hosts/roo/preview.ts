/** While a write still streams, Roo makes its folders and an empty file, and opens the diff view on it. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Middleware } from '../../engine/middleware.js';
import { askFirst } from '../../features/guard/index.js';
import { intentGate } from '../../features/intents/intent-gate.js';
import { enforceRules } from '../../features/rules/middleware.js';
import { staleWrite } from '../../features/stale-writes/index.js';
import { objectOf, stringOf, textOf } from '../../platform/json.js';
import type { Agent } from './agent.js';
import { bytesOf, restore } from './recheck.js';
import { argumentsOf, callOf } from './tools.js';
import type { RooTask, RooToolUse } from './types.js';

/** `name`: the chat shows the file's name, and the diff view waits for the whole call. */
type Extent = 'none' | 'name' | 'all';

const previews = new WeakMap<RooTask, { id: string | undefined; path: string; extent: Extent }>();

/** The gates, with nothing to record and nothing to say. */
function wouldBlock(agent: Agent, block: RooToolUse, path: string): boolean {
  const silent = [enforceRules, askFirst, intentGate, staleWrite].map(
    ({ name, stage, pre }): Middleware => ({ name, stage, pre: (step) => ({ block: pre?.(step)?.block }) }),
  );
  return agent.send({ kind: 'pre', call: callOf('preview', block.name, { path }) }, silent).block !== undefined;
}

/**
 * As much of a streamed write as Roo may see. An existing file is not streamed into, since an editor that saves by
 * itself would change it before the call is judged. The gates are asked once for each path.
 */
export function previewOf<Block extends RooToolUse>(
  task: RooTask,
  block: Block,
  open: () => Agent | undefined,
): Block | undefined {
  if (block.name !== 'write_to_file' && block.name !== 'write_file') return block;
  const path = stringOf(objectOf(block.params).path) ?? stringOf(argumentsOf(block).path);
  if (!path) return block;
  let preview = previews.get(task);
  if (preview?.path !== path || preview.id !== block.id) {
    const agent = open();
    const allowed = agent && existsSync(resolve(task.cwd, path)) ? 'name' : 'all';
    preview = { id: block.id, path, extent: agent && wouldBlock(agent, block, path) ? 'none' : allowed };
    previews.set(task, preview);
  }
  if (preview.extent === 'name') return { ...block, params: { ...block.params, content: '' } };
  return preview.extent === 'all' ? block : undefined;
}

/** Ends a call's preview. Gives the step that undoes it, for a call that will not run. */
export function endPreview(tool: unknown, task: RooTask, block: RooToolUse): () => Promise<void> {
  const preview = previews.get(task);
  previews.delete(task);
  return async () => {
    const path = preview?.extent === 'all' ? resolve(task.cwd, preview.path) : undefined;
    const found = path ? bytesOf(path) : undefined;
    if (path) await task.diffViewProvider?.revertChanges();
    // Reverting deletes the new file, even if someone else has written it meanwhile.
    if (path && found && !textOf(argumentsOf(block).content).startsWith(String(found).trimEnd())) restore(path, found);
    if (preview) await task.diffViewProvider?.reset();
    (tool as { resetPartialState?(): void } | undefined)?.resetPartialState?.();
  };
}
