import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { ConfigFile } from '../../../engine/config-file.js';
import type { Subcommand } from '../../../engine/feature.js';
import { LOCAL_REGISTRY_FILE } from '../../../engine/settings/local-registry.js';
import { overlay } from '../../../engine/settings/overlay.js';
import type { Registry } from '../../../engine/settings/registry.js';
import { REGISTRY_FILE, type Settings, settingsFrom } from '../../../engine/settings/settings.js';
import { type Estimate, PATTERNS } from '../../../events/values.js';
import { delegationOptions } from '../../../features/delegation/defaults.js';
import { formatHeadline } from '../../../features/delegation/response-formatter.js';
import { WORTH_TOKENS } from '../../../features/delegation/score.js';
import { taskFor } from '../../../features/delegation/suggestion-engine.js';
import { NO_INTENTS } from '../../../features/intents/intent.js';
import { Backtest } from '../../../history/backtest/backtest.js';
import { type Figures, followedTokens, type Score, scoreOf } from '../../../history/backtest/score.js';
import { Trial, type Tried } from '../../../history/backtest/trial.js';
import { optionsFrom, settingsToTry } from '../../../history/backtest/variants.js';
import { transcriptsAt } from '../../../history/import/discover.js';
import { withProgress } from '../../../history/import/progress.js';
import { newTally } from '../../../history/import/transcript-file.js';
import { JSON_FLAG, type JsonFlag, repeatable } from '../../../platform/arguments.js';
import { unlessMissing } from '../../../platform/files.js';
import { unlinked, withUnlinkedState } from '../../../platform/links.js';
import { unique } from '../../../platform/lists.js';
import { personIn } from '../../../platform/person.js';
import { askIfTracked, holderOf } from '../../../platform/personal-file.js';
import { findProject, type Project } from '../../../platform/project.js';
import { paint, percent, print, printJson } from '../../../platform/terminal.js';
import { clip, decode, grouped, oneLine, plural } from '../../../platform/text.js';
import { everyWorkTree } from '../../../platform/work-trees.js';
import { read } from '../../../store/index.js';
import { here } from '../here.js';

interface Flags extends JsonFlag {
  with?: string;
  compare?: string[];
  list?: boolean;
}

/** Read afresh, since the usual way leaves a cache behind. */
function registryIn(project: Project | undefined, file: ConfigFile<Registry>): Registry {
  const path = project && unlinked(withUnlinkedState(project), join(project.dir, file.name));
  const bytes = path && unlessMissing(() => readFileSync(path));
  return bytes ? file.parse(decode(bytes)) : {};
}

function settingsOf(project: Project | undefined): Settings {
  const holder = project && holderOf(project, LOCAL_REGISTRY_FILE.name);
  const own = holder && !askIfTracked(holder, LOCAL_REGISTRY_FILE.name) ? registryIn(holder, LOCAL_REGISTRY_FILE) : {};
  return settingsFrom(overlay(registryIn(project, REGISTRY_FILE), own).registry);
}

const range = (ends: Estimate | null): string => (ends ? `${grouped(ends.low)}-${grouped(ends.high)}` : '-');
const outOf = ({ precision, suggestions }: Figures): string =>
  suggestions ? `${percent(precision)} of ${grouped(suggestions)}` : '-';

function printTable(rows: readonly string[][]): void {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lines = rows.map((row) =>
    row.map((cell, at) => (at ? cell.padStart(width(at)) : cell.padEnd(width(at)))).join('   '),
  );
  print(paint('bold', lines[0] ?? ''), ...lines.slice(1), '');
}

function printScores(main: Score, scores: readonly Score[]): void {
  const row = (label: string, cell: (score: Score) => string): string[] => [label, ...scores.map(cell)];
  printTable([
    row(plural(main.calls, 'call'), ({ settings }) => clip(oneLine(settings), 30)),
    row('suggestions per 100 calls', ({ per100Calls }) => per100Calls?.toFixed(1) ?? '-'),
    row('precision', outOf),
    ...PATTERNS.map((pattern) => row(`  ${pattern}`, ({ patterns }) => outOf(patterns[pattern]))),
    row('lookup tokens covered', ({ lookupTokensCovered }) => percent(lookupTokensCovered)),
    row('within the estimate', ({ withinEstimate }) => percent(withinEstimate)),
  ]);
  const made = Object.entries(main.patterns).filter(([, { suggestions }]) => suggestions > 0);
  if (made.length > 0) {
    printTable([
      ['tokens, middle half', 'estimated', 'followed', 'within'],
      ...made.map(([pattern, one]) => [
        pattern,
        range(one.estimated),
        range(one.followed),
        percent(one.withinEstimate),
      ]),
    ]);
  }
  print(
    `Precision is the share of suggestions that ${grouped(WORTH_TOKENS)} tokens or more of such work followed.`,
    'It is hindsight, and does not show that a subagent would have done as well.',
  );
}

function printTried(tried: Tried): void {
  const { made } = tried;
  const prompt = taskFor(made).prompt.split('\n');
  print(
    paint('bold', `${made.at} ${formatHeadline(made)}`),
    oneLine(
      `  Estimated ${range(made.estimate)} tokens, and ${grouped(followedTokens(tried))} followed. Why: ${made.why}.`,
    ),
    ...prompt.map((line) => paint('dim', `  | ${oneLine(line)}`)),
    '',
  );
}

function toJson(tried: Tried): object {
  const { session, at, callId, pattern, confidence, goal, files, why, estimate } = tried.made;
  return {
    session,
    at,
    callId,
    pattern,
    confidence,
    goal,
    files,
    why,
    estimate,
    followedTokens: followedTokens(tried),
  };
}

async function backtest(paths: string[], flags: Flags): Promise<void> {
  const project = paths.length > 0 ? findProject(process.cwd()) : here();
  const settings = settingsToTry(settingsOf(project), flags.with ? optionsFrom(flags.with) : {});
  const main = new Trial(flags.with ?? 'current', settings);
  const usual = flags.json ? [] : [delegationOptions(settings).preset === 'eager' ? 'tuned' : 'eager'];
  const others = unique(flags.compare ?? usual).map(
    (spec) => new Trial(spec, settingsToTry(settings, optionsFrom(spec))),
  );
  const run = new Backtest(
    [main, ...others],
    project ? read(project, { only: 'decisions' }) : [],
    project && personIn(project),
  );
  const tally = newTally();
  if (paths.length > 0) {
    const { recordings, bytes } = await transcriptsAt(paths);
    const roots = project ? everyWorkTree(project).map(({ root }) => root) : [];
    await withProgress(tally, bytes, () =>
      run.overTranscripts(recordings, { settings, roots, intents: NO_INTENTS }, tally),
    );
  } else if (project) run.overLedger(project);
  const [score, compared] = [scoreOf(main), others.map(scoreOf)];
  if (flags.json) printJson({ score, compared, unreadableRows: tally.unreadable, suggestions: main.tried.map(toJson) });
  else if (score.calls === 0)
    print('There are no tool calls to try it on. "orch import" adds past sessions to the ledger.');
  else {
    if (flags.list) main.tried.forEach(printTried);
    printScores(score, [score, ...compared]);
    if (tally.unreadable > 0) print(`Could not read ${plural(tally.unreadable, 'row')}.`);
  }
}

function register(program: Command): void {
  program
    .command('backtest')
    .description('say what would have been suggested in past sessions, and how good it was; writes nothing')
    .argument('[path...]', 'transcripts or folders of them (default: the ledger)')
    .option('--with <settings>', 'try these: default, tuned, eager, KEY=VALUE[,KEY=VALUE] or a registry file')
    .option('--compare <settings>', 'show these alongside; may be repeated (default: the other preset)', repeatable)
    .option('--list', 'show each suggestion with its prompt')
    .option(...JSON_FLAG)
    .action(backtest);
}

export const backtestCommand: Subcommand = {
  job: 'review',
  examples: ['orch backtest', 'orch backtest old-sessions/'],
  register,
};
