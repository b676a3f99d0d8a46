/** `npm run bench [-- ROUNDS]`. Exits 1 if a figure misses its target. See docs/performance.md. */
import { cpus } from 'node:os';
import { benchHooks } from './hooks.js';
import { isMet, table } from './row.js';
import { benchStages } from './stages.js';

const rounds = Number(process.argv[2] ?? 40);
if (!Number.isInteger(rounds) || rounds < 1) {
  console.error('usage: npm run bench [-- ROUNDS]');
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}, ${rounds} rounds`);
const hooks = benchHooks(rounds);
console.log(table('Hook, in times node -e 0', hooks, 2));
const stages = benchStages();
console.log(table('Stage, in ms', stages, 3));
process.exitCode = [...hooks, ...stages].every(isMet) ? 0 : 1;
