/**
 * usage: npm run fit -- CORPUS
 * Writes the delegation score's weights from the transcripts in CORPUS/OWNER__REPOSITORY/. It then backtests each
 * owner with weights fitted to the others, and prints those scores and suggestions as JSON.
 */
import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { DEFAULTS } from '../../src/engine/settings/settings.js';
import type { Scores } from '../../src/features/delegation/score.js';
import { scoreOf } from '../../src/history/backtest/score.js';
import { Trial } from '../../src/history/backtest/trial.js';
import { settingsToTry } from '../../src/history/backtest/variants.js';
import { groupBy } from '../../src/platform/lists.js';
import { choose, fitScores, without } from './choose.js';
import { type Owner, readOwner } from './moments.js';

const WEIGHTS_FILE = 'src/features/delegation/weights.ts';
const FEWEST_OWNERS = 2;

const toTwoPlaces = (_: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(2)) : value;

function write(scores: Scores): void {
  const header = "/** Written by `npm run fit`. */\nimport type { Scores } from './score.js';\n\n";
  writeFileSync(WEIGHTS_FILE, `${header}export const SCORES: Scores = ${JSON.stringify(scores, toTwoPlaces)};\n`);
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  spawnSync(process.execPath, [biome, 'format', '--write', WEIGHTS_FILE]);
}

function backtest({ name, history }: Owner, scores: Scores): Trial {
  const trial = new Trial(name, settingsToTry(DEFAULTS, {}), scores);
  for (const past of history) trial.play(past, { person: undefined, decisions: [] });
  return trial;
}

const [corpus] = process.argv.slice(2);
const folders = groupBy(corpus ? readdirSync(corpus).sort() : [], (name) => name.split('__')[0] ?? name);
if (!corpus || folders.size < FEWEST_OWNERS) {
  console.error(`Give a folder of OWNER__REPOSITORY folders of transcripts, from ${FEWEST_OWNERS} owners or more.`);
  process.exit(2);
}
const owners: Owner[] = [];
for (const [name, names] of folders) {
  owners.push(
    await readOwner(
      name,
      names.map((one) => join(corpus, one)),
    ),
  );
}
const choices = { lookups: choose(owners, 'lookups'), work: choose(owners, 'work') };
write(fitScores(owners, owners, choices));
const trials = owners.map((owner) => backtest(owner, fitScores(without(owner, owners), owners, choices)));
const suggestions = trials.flatMap(({ tried }) => tried.map(({ made }) => made));
console.log(JSON.stringify({ scores: trials.map(scoreOf), suggestions }));
