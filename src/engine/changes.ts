import { type CallFacts, inRepository } from './describe.js';
import type { ToolCall, ToolResult } from './signal.js';
import type { Content, FileMemory, Files, Target } from './workspace/workspace.js';

/** Files of one call whose content is followed from before it to after. */
export const MAX_FOLLOWED = 20;

export interface Changed {
  target: Target & { path: string };
  /** Undefined when no hook saw the file before the call. */
  before: FileMemory['before'];
  after: Content | undefined;
}

/** The files that a finished call did change. Where they were seen before it, the disk decides, not its status. */
export function changedBy(
  facts: CallFacts,
  { call, result }: { call: ToolCall; result: ToolResult },
  files: Files,
): Changed[] {
  const targets = new Map(
    inRepository([...facts.writes, ...facts.unforeseen]).map((target) => [target.absolute, target]),
  );
  return [...targets.values()].slice(0, MAX_FOLLOWED).flatMap((target) => {
    const { before: noted, writes } = files.memory(target);
    const before = noted?.callId === call.id ? noted : undefined;
    const after = files.content(target);
    // The host's diff also holds what other agents wrote while the command ran.
    const isNews = writes.length === 0 || writes.at(-1)?.hash !== after?.hash;
    const unseen = facts.unforeseen.includes(target) ? isNews : result.status === 'ok';
    const changed = before ? before.hash !== after?.hash : unseen;
    return changed ? [{ target, before, after }] : [];
  });
}
