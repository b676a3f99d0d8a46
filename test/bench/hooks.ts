import { shellWord } from '../../src/install/package-files.js';
import { CASES } from './cases.js';
import { BenchProject } from './project.js';
import { median, type Row } from './row.js';

/** Rounds that fill the code cache and the session's window, and are not timed. */
const WARM_UP_ROUNDS = 3;
const BARE = `${shellWord(process.execPath)} -e 0`;

/** Each hook runs next to a bare Node, first one then the other going first, so both meet the same load. */
export function benchHooks(rounds: number): Row[] {
  const project = new BenchProject();
  try {
    const pairs = CASES.map((): { hook: number; bare: number }[] => []);
    for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
      for (const [index, { name, payload, appends }] of CASES.entries()) {
        const fields = project.payload(payload(project.root, round));
        const command = project.wired(fields.hook_event_name);
        const before = project.count(appends);
        const early = round % 2 === 0 ? project.time(BARE) : undefined;
        const hook = project.time(command, JSON.stringify(fields));
        const bare = early ?? project.time(BARE);
        if (project.count(appends) !== before + 1) throw new Error(`"${name}" did not append one ${appends} event`);
        if (round >= WARM_UP_ROUNDS) pairs[index].push({ hook, bare });
      }
    }
    return CASES.map(({ name, target }, index) => {
      const ms = (side: 'hook' | 'bare') => median(pairs[index].map((pair) => pair[side])).toFixed(1);
      const value = median(pairs[index].map(({ hook, bare }) => hook / bare));
      return { name, value, target, note: `${ms('hook')} ms against ${ms('bare')} ms` };
    });
  } finally {
    project.remove();
  }
}
