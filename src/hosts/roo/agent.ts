import type { Middleware } from '../../engine/middleware.js';
import { SESSION } from '../../engine/session.js';
import type { HostEvent, Origin, Verdict } from '../../engine/signal.js';
import { REMEMBERED_CALLS } from '../../engine/window.js';
import { newId } from '../../events/ids.js';
import { openEngine } from '../../features/index.js';
import { stringOf } from '../../platform/json.js';
import { pushCapped } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { storableId } from '../../store/index.js';
import { isAttended } from '../payload.js';
import { dialect } from './dialect.js';
import { promptOf } from './tools.js';
import type { RooTask } from './types.js';

const REMEMBERED_TASKS = 256;

/** Roo builds a task anew when its subtask returns, so this is kept by id and not on the object. */
interface Memory {
  session: string;
  stage: 'new' | 'working' | 'idle';
  callIds: string[];
  /** Text for the model that no result could carry yet. */
  owed: string[];
  /** The task's part of the system prompt. */
  section?: string;
}

const memories = new Map<string, Memory>();

/** A subtask's `rootTaskId` is often unset, because its parent has left the stack. */
export function memoryOf(project: Project, { taskId, parentTaskId, rootTaskId }: RooTask): Memory {
  const key = `${project.root} ${taskId}`;
  const inherited = parentTaskId && (memories.get(`${project.root} ${parentTaskId}`)?.session ?? rootTaskId);
  const session = inherited ?? parentTaskId ?? taskId;
  const memory = memories.get(key) ?? { session, stage: 'new', callIds: [], owed: [] };
  memories.delete(key);
  memories.set(key, memory);
  if (memories.size > REMEMBERED_TASKS) memories.delete(memories.keys().next().value ?? '');
  return memory;
}

export const presetIntent = (): string | undefined => stringOf(process.env.ORCH_INTENT?.trim());

/** One task as the engine knows it: a top-level task is a session, and its subtasks are that session's subagents. */
export class Agent {
  readonly origin: Origin;
  private readonly memory: Memory;
  private readonly notices: string[] = [];

  constructor(
    readonly project: Project,
    readonly task: RooTask,
  ) {
    this.memory = memoryOf(project, task);
    this.origin = {
      session: this.memory.session,
      agent: task.parentTaskId && task.taskId,
      cwd: task.cwd,
      model: task.api?.getModel().id,
      attended: isAttended(process.env),
      presetIntent: presetIntent(),
    };
  }

  send(hostEvent: HostEvent, middleware?: readonly Middleware[]): Verdict {
    const spoken = { ...dialect, canAskApproval: this.origin.attended };
    const verdict = openEngine(this.project).handle(spoken, { ...this.origin, ...hostEvent }, { only: middleware });
    // The system prompt holds the briefing.
    if (hostEvent.kind !== 'session-start' && hostEvent.kind !== 'subagent-start') this.owe(...verdict.context);
    this.notices.push(...verdict.notices);
    return verdict;
  }

  /** Roo reports no starts, so a task's first call stands for one, and its first after a completion for a new turn. */
  wake(): this {
    const { stage, session } = this.memory;
    this.memory.stage = 'working';
    if (stage === 'working') return this;
    if (stage === 'new' && !this.origin.agent) {
      const known = openEngine(this.project).store.aggregate(SESSION, storableId(session)).seq > 0;
      this.send({ kind: 'session-start', source: known ? 'resume' : 'startup' });
    }
    this.send(this.origin.agent ? { kind: 'subagent-start' } : { kind: 'turn-start', prompt: promptOf(this.task) });
    return this;
  }

  /** Ends the turn, or gives the reason why it has to go on. */
  rest(resultChars: number): string | undefined {
    const { block } = this.send(this.origin.agent ? { kind: 'subagent-stop', resultChars } : { kind: 'turn-end' });
    if (!block) this.memory.stage = 'idle';
    return block?.reason;
  }

  /** Some providers number each reply's calls from zero, and the engine takes a known id for a repeat. */
  callId(given: string | undefined): string {
    const id = given && !this.memory.callIds.includes(given) ? given : newId(Date.now());
    pushCapped(this.memory.callIds, given ?? id, REMEMBERED_CALLS);
    return id;
  }

  owe(...context: string[]): void {
    for (const text of context) pushCapped(this.memory.owed, text, 8);
  }

  takeOwed(): string[] {
    return this.memory.owed.splice(0);
  }

  /** Shows the person the notices so far. */
  async tell(...more: string[]): Promise<void> {
    const text = [...this.notices.splice(0), ...more].join('\n\n');
    try {
      if (text) await this.task.say?.('text', text);
    } catch {
      // A task that has been closed has no chat to show it in.
    }
  }
}
