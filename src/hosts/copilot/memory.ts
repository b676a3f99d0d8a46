/** What is remembered of each agent from one payload to the next. It holds ids and hashes, and no text. */
import { join } from 'node:path';
import type { SessionStarted } from '../../events/types.js';
import { removeOlder } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import { acquireLock } from '../../platform/lock.js';
import type { Project } from '../../platform/project.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import type { Calls } from './calls.js';

const LOCK_WAIT_MS = 1000;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

export interface Agent extends Calls {
  /** Of a subagent, whose payloads name only its parent. */
  session?: string;
  stopped?: boolean;
  /** The subagents that it has running in the background. The client's notices go by the `name`, here hashed. */
  background: { id: string; name: string }[];
  /** Its commands that outlasted their calls, since it last began anything that could change a file. */
  shells: { id: string; tool: string; key: string; endedMs?: number }[];
  /** A start whose briefing the model is yet to get. */
  due?: SessionStarted['source'];
  /** The latest start that was passed on. Until it is `recorded`, a retry of its payload passes it on again. */
  started?: { source: SessionStarted['source']; atMs: number; recorded?: true };
  /** The session has ended since then. */
  ended?: true;
  promptedMs?: number;
  /** The hash of why it was sent back at its latest stop. The client hands that in as a prompt. */
  sentBack?: string;
}

/** The main agent goes by its session's id. */
export type Agents = (id: string) => Agent;

const dirOf = (project: Project): string => join(project.local, 'copilot');

function orNothing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Runs `change`, and keeps each agent that it looked up. The hooks of parallel calls run at once, hence the lock. */
export function withAgents<T>(project: Project, change: (agents: Agents) => T): T {
  const pathOf = (id: string): string => join(dirOf(project), fileKey(id));
  const loaded = new Map<string, Agent>();
  const release = orNothing(() => acquireLock(dirOf(project), LOCK_WAIT_MS));
  try {
    const result = change((id) => {
      const agent = loaded.get(id) ??
        readState<Agent>(pathOf(id), (held) => [held.recent, held.background, held.shells].every(Array.isArray)) ?? {
          count: 0,
          recent: [],
          background: [],
          shells: [],
        };
      loaded.set(id, agent);
      return agent;
    });
    for (const [id, agent] of loaded) tryWriteState(pathOf(id), agent);
    return result;
  } finally {
    release?.();
  }
}

export function forgetOldAgents(project: Project): void {
  orNothing(() => removeOlder(dirOf(project), KEPT_MS));
}
