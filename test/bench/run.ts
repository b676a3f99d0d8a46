/** `npm run bench [-- [SECTION... | all] [ROUNDS]]`. Exits 1 if a figure misses its target. See docs/performance.md. */
import { cpus } from 'node:os';
import { benchClient } from './client.js';
import { benchImport, benchSize } from './corpus.js';
import { benchHooks } from './hooks.js';
import { benchPack } from './pack.js';
import { benchQueries } from './queries.js';
import { benchReplay } from './replay.js';
import { format, isMet, type Table } from './row.js';
import { benchRules } from './rules.js';
import { benchScale } from './scale.js';
import { benchStages } from './stages.js';
import { benchTeam } from './team.js';
import { benchWatch } from './watch.js';
import { benchWide } from './wide.js';

/** A section gives its tables, or the reason that it cannot run here. */
const SECTIONS: Record<string, (rounds: number) => Table[] | string | Promise<Table[] | string>> = {
  client: benchClient,
  hooks: benchHooks,
  rules: benchRules,
  stages: benchStages,
  size: benchSize,
  replay: benchReplay,
  queries: benchQueries,
  scale: benchScale,
  team: benchTeam,
  pack: benchPack,
  wide: benchWide,
  watch: benchWatch,
  import: benchImport,
};
const QUICK = ['client', 'hooks', 'rules', 'stages', 'size'];

const args = process.argv.slice(2);
const rounds = Number(args.find((arg) => /^[1-9]\d*$/.test(arg)) ?? 30);
const named = args.filter((arg) => arg !== String(rounds));
const all = Object.keys(SECTIONS);
if (named.some((name) => name !== 'all' && !all.includes(name))) {
  console.error(`usage: npm run bench [-- [${all.join(' ')} | all] [ROUNDS]]`);
  process.exit(2);
}
// The scratch repositories go when the process exits, which a signal alone would not let them.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}, ${rounds} rounds`);
for (const name of named.includes('all') ? all : named.length > 0 ? named : QUICK) {
  const tables = await SECTIONS[name](rounds);
  if (typeof tables === 'string') {
    console.log(`\nSkipped "${name}": ${tables}.`);
    continue;
  }
  console.log(tables.map(format).join('\n'));
  if (!tables.every(({ rows }) => rows.every(isMet))) process.exitCode = 1;
}
