/** Roo works out a file's new content before it asks for approval, and the person may take minutes to answer. */
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { storedPaths } from '../../engine/describe.js';
import type { Middleware } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { FileEdit, ToolCall } from '../../engine/signal.js';
import { staleWrite } from '../../features/stale-writes/index.js';
import { inFolder, statOf } from '../../platform/files.js';
import { objectOf, parseOrUndefined, stringOf } from '../../platform/json.js';
import { listed, oneLine } from '../../platform/text.js';
import type { Agent } from './agent.js';

const MAX_BYTES = 4 * 1024 * 1024;
const NOTHING = Buffer.alloc(0);

/** Undefined for anything but a regular file that is small enough to hold. */
export function bytesOf(path: string): Buffer | undefined {
  try {
    const stats = statOf(path);
    return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The diff view makes an empty file where there was none, so the two count as the same. */
const holds = (path: string, bytes: Buffer | undefined): boolean => (bytesOf(path) ?? NOTHING).equals(bytes ?? NOTHING);

export function restore(path: string, bytes: Buffer): void {
  if (!holds(path, bytes)) inFolder(path, () => writeFileSync(path, bytes));
}

const changedMeanwhile: Middleware = {
  name: staleWrite.name,
  stage: staleWrite.stage,
  pre(step) {
    const files = storedPaths(step.facts.writes);
    if (files.length === 0) return undefined;
    const message = `orch: ${listed(files, 3)} changed while this call waited for approval. Read it again, then make your change on top of what is there.`;
    return staleWrite.pre?.(step) ?? refuse(step, { reason: 'stale', action: 'deny', files }, oneLine(message));
  },
};

/** Follows the files of one write from the pre hook to their approval. */
export class Recheck {
  private readonly edits: FileEdit[];
  private readonly waiting: Map<string, Buffer | undefined>;
  private readonly theirs = new Map<string, Buffer | undefined>();
  private approvals = 0;

  constructor(
    private readonly agent: Agent,
    private readonly call: ToolCall,
  ) {
    const edits = call.action.kind === 'write' ? call.action.edits : [];
    this.edits = edits.map((edit) => ({ ...edit, path: resolve(agent.task.cwd, edit.path) }));
    this.waiting = new Map(this.edits.map(({ path }) => [path, bytesOf(path)]));
  }

  /** Why an approval must not stand, if so. A patch asks once for each file, which `message` names. */
  objection(message: string | undefined): string | undefined {
    const { task } = this.agent;
    const named = resolve(task.cwd, stringOf(objectOf(parseOrUndefined(message ?? '')).path) ?? '.');
    const isFirst = this.approvals++ === 0;
    const due = this.waiting.has(named) ? [named] : isFirst ? [...this.waiting.keys()] : [];
    // What is on disk is then the diff view's own text, saved by the person or by the editor.
    const saved = objectOf(objectOf(objectOf(task.diffViewProvider).activeDiffEditor).document).isDirty === false;
    const changed = saved ? [] : due.filter((path) => !holds(path, this.waiting.get(path)));
    for (const path of due) this.waiting.delete(path);
    if (changed.length === 0) return undefined;
    const call = this.withEdits(changed.map((path) => ({ path, mode: 'replace' })));
    const reason = this.agent.send({ kind: 'pre', call }, [changedMeanwhile]).block?.reason;
    if (reason) for (const path of changed) this.theirs.set(path, bytesOf(path));
    return reason;
  }

  /** Roo answers a refusal by writing back the text that it started from, which would undo the other change. */
  keepTheirs(): void {
    for (const [path, bytes] of this.theirs) if (bytes) restore(path, bytes);
  }

  /** The call without the files that it never wrote, so that nobody else's change is put down to it. */
  performed(rejected: boolean): ToolCall {
    if (this.call.action.kind !== 'write') return this.call;
    return this.withEdits(rejected ? [] : this.edits.filter(({ path }) => !this.theirs.has(path)));
  }

  private withEdits(edits: FileEdit[]): ToolCall {
    return { ...this.call, action: { kind: 'write', edits } };
  }
}
