import { shellWord } from '../../src/platform/shell-word.js';
import { CASES, type Case } from './cases.js';
import type { BenchProject } from './project.js';
import { inTurn } from './row.js';

/** Rounds that fill the caches, and are not timed. */
const WARM_UP_ROUNDS = 3;

/** Gives the milliseconds that it takes over a case, or undefined for one that it sits out. */
export type Runner = (one: Case, round: number) => number | undefined;

export const NODE = shellWord(process.execPath);

export function bareNode(project: BenchProject): Runner {
  return () => project.shell(`${NODE} -e 0`).ms;
}

/** The command that `init` wired. Each run must append what its case says, and log no fault. */
export function wiredHook(project: BenchProject, sessionIn: (round: number) => string): Runner {
  const sessions: string[] = [];
  return ({ name, payload, appends }, round) => {
    sessions[round] ??= sessionIn(round);
    const fields = { session_id: sessions[round], cwd: project.root, ...payload(project.root, round) };
    let ms = 0;
    const added = project.appendedBy(() => {
      ms = project.shell(project.wired(fields.hook_event_name), JSON.stringify(fields)).ms;
    });
    if (!appends.test(added)) throw new Error(`"${name}" should have appended ${appends}, and appended: ${added}`);
    return ms;
  };
}

/** Has the runners take each case one right after another. Gives every case with each runner's times. */
export function race(runners: readonly Runner[], rounds: number): (Case & { times: number[][] })[] {
  const results = CASES.map((one) => ({ ...one, times: runners.map((): number[] => []) }));
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const one of results) {
      const runs = runners.map((runner) => () => runner(one, round));
      for (const [at, ms] of inTurn(round, runs).entries()) {
        if (ms !== undefined && round >= WARM_UP_ROUNDS) one.times[at].push(ms);
      }
    }
  }
  return results;
}
