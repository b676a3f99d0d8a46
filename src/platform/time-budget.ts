/** Bounds the time of patterns that came with the repository, or from an agent. */
import { type Context, createContext, Script } from 'node:vm';
import { codeOf } from './errors.js';
import { lazy } from './lists.js';

/** How often a task is started when the machine, and not the task, used up its time. */
const MAX_TRIES = 4;

const runner = lazy((): { context: Context; script: Script } => ({
  context: createContext(),
  script: new Script('task()'),
}));

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Time that many tasks share, so that a hundred slow ones cost no more than a few. */
export class TimeBudget {
  constructor(private leftMs: number) {}

  get isSpent(): boolean {
    return this.leftMs < 1;
  }

  /**
   * The task's result, or undefined if it was stopped at `limitMs` or at the end of the budget.
   * It may be stopped anywhere and started again, so it must load no module and leave nothing half changed.
   */
  run<T>(limitMs: number, task: () => T): T | undefined {
    const { context, script } = runner();
    context.task = task;
    for (let tries = 0; tries < MAX_TRIES && !this.isSpent; tries++) {
      const timeout = Math.ceil(Math.min(limitMs, this.leftMs));
      const startMs = cpuMs();
      try {
        return script.runInContext(context, { timeout });
      } catch (error) {
        if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        if (cpuMs() - startMs >= timeout / 2) return undefined;
      } finally {
        this.leftMs -= Math.min(cpuMs() - startMs, timeout);
      }
    }
    return undefined;
  }
}

const overruns = new Set<string>();

/** Keeps a sentence for the person about a pattern that was stopped, far below any code that can speak to them. */
export function noteOverrun(message: string): void {
  overruns.add(message);
}

/** What has been noted since the last call. */
export function takeOverruns(): string[] {
  const noted = [...overruns];
  overruns.clear();
  return noted;
}
