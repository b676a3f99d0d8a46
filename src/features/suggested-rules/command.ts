/** Offers rules for what the project already tells its agents in prose, and for what its lessons have taught. */
import type { Command } from 'commander';
import type { Cli, Subcommand } from '../../engine/feature.js';
import type { JsonFlag } from '../../platform/arguments.js';
import { askForKey } from '../../platform/keys.js';
import type { Project } from '../../platform/project.js';
import { shellWord } from '../../platform/shell-word.js';
import { hasTerminal, paint, print, printJson, warn, working } from '../../platform/terminal.js';
import { oneLine, plural } from '../../platform/text.js';
import { saveRule } from '../rules/adding.js';
import { type Outcome, RulesBacktest } from '../rules/backtest.js';
import { backtestLines, countOf } from '../rules/backtest-lines.js';
import { requireRules } from '../rules/load.js';
import { describeRule } from '../rules/rule.js';
import { type Candidate, candidatesFrom, MAX_CANDIDATES } from './candidates.js';
import { allDrafts } from './sources.js';

const NOTHING =
  'Nothing to suggest: the instruction files and the lessons hold no plain prohibition of a command or a path that lacks a rule.';

interface Offer extends Candidate {
  outcome: Outcome;
}

const backtestOf = ({ outcome }: Offer): string[] => [
  `Backtest: ${countOf(outcome)}`,
  ...backtestLines(outcome).slice(1),
];

/** The command that adds the rule, quoted for a POSIX shell. */
function addLine({ entry: { id, ...fields }, isLocal }: Candidate): string {
  const flags = Object.entries(fields).flatMap(([name, given]) =>
    given === true ? `--${name}` : [given].flat().flatMap((value) => [`--${name}`, String(value)]),
  );
  return ['orch', 'rules', 'add', id, ...flags, ...(isLocal ? ['--local'] : [])].map(shellWord).join(' ');
}

/** All else is a comment, so that a shell can be given any part of the output. */
function printAddLines(offers: readonly Offer[]): void {
  for (const offer of offers) {
    print(...[offer.source, ...backtestOf(offer)].map((line) => `# ${line}`), addLine(offer), '');
  }
  print(`# ${plural(offers.length, 'suggestion')}. Nothing was written: run a line to add its rule.`);
}

async function askOfEach(project: Project, offers: readonly Offer[]): Promise<void> {
  let added = 0;
  for (const [at, offer] of offers.entries()) {
    const { entry, rule, source, isLocal } = offer;
    print(
      `${paint('dim', `${at + 1}/${offers.length}`)} ${paint('bold', rule.id)}: ${rule.mode} ${oneLine(describeRule(rule))}`,
      ...[`From ${source}`, `Says: ${rule.say}`, ...backtestOf(offer)].map((line) => `  ${line}`),
    );
    const key = await askForKey(`${paint('bold', `Add to ${rule.file}?`)} [Y]es  [N]o  [Q]uit `, (typed) =>
      /^[yn]$/i.exec(typed)?.[0].toLowerCase(),
    );
    print(key ?? 'q', '');
    if (!key) break;
    if (key === 'n') continue;
    saveRule(project, entry, isLocal);
    added++;
  }
  print(added > 0 ? `Added ${plural(added, 'rule')}. See "orch rules".` : 'Nothing was written.');
}

async function suggest(cli: Cli, { json }: JsonFlag): Promise<void> {
  const engine = cli.open();
  const existing = requireRules(engine.project);
  const found = candidatesFrom(allDrafts(engine, cli.instructionFiles, warn), existing);
  if (found.length > MAX_CANDIDATES) warn(`only the first ${MAX_CANDIDATES} suggestions are shown`);
  const candidates = found.slice(0, MAX_CANDIDATES);
  const backtest = new RulesBacktest(candidates.map(({ rule }) => rule));
  if (candidates.length > 0) working('Reading the ledger', () => backtest.overLedger(engine.store));
  const offers = backtest.outcomes().map((outcome, at): Offer => ({ ...(candidates[at] as Candidate), outcome }));
  if (json) {
    printJson(
      offers.map(({ entry, source, isLocal, outcome: { hits, sessions, undecided } }) => ({
        rule: entry,
        source,
        hits,
        sessions,
        undecided,
        local: isLocal,
      })),
    );
  } else if (offers.length === 0) print(NOTHING);
  // Some hosts give their agent a terminal, and only a person may choose.
  else if (hasTerminal() && !cli.isAgentShell()) await askOfEach(engine.project, offers);
  else printAddLines(offers);
}

function register(program: Command, cli: Cli): void {
  const rules = program.commands.find((command) => command.name() === 'rules');
  rules
    ?.command('suggest')
    .description('offer rules for what the instruction files and the lessons forbid; one key accepts')
    .action(() => suggest(cli, rules.opts()));
}

/** Joins `orch rules`, which has the same job and is registered earlier. */
export const suggestCommand: Subcommand = { job: 'daily', examples: [], register };
