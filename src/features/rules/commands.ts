import { type Command, Option } from 'commander';
import { describeCall } from '../../engine/describe.js';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import type { Action } from '../../engine/signal.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { JSON_FLAG, type JsonFlag, repeatable } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { shellWord } from '../../platform/shell-word.js';
import { paint, print, printJson, working } from '../../platform/terminal.js';
import { clip, oneLine, plural } from '../../platform/text.js';
import { entryFrom, type RuleFlags, saveRule } from './adding.js';
import { RulesBacktest } from './backtest.js';
import { backtestLines, countOf } from './backtest-lines.js';
import { removeRule } from './file/edit.js';
import { judgeCall } from './judge.js';
import { LOCAL_RULES, requireRules, TEAM_RULES } from './load.js';
import { hitsOf } from './projections.js';
import { describeRule, MODES, type Rule } from './rule.js';
import { objection } from './wording.js';

const NO_RULES = 'There are no rules. Add one with "orch rules add", or see "orch rules suggest".';

const gist = (rule: Rule): object => ({
  id: rule.id,
  mode: rule.mode,
  file: rule.file,
  about: describeRule(rule),
  say: rule.say ?? null,
});

function list({ project, store }: Engine, { json }: JsonFlag): void {
  const rules = requireRules(project);
  const hits = (rule: Rule): number => store.aggregate((ledger) => hitsOf(ledger, rule.id));
  if (json) printJson(rules.map((rule) => ({ ...gist(rule), hits: hits(rule) })));
  else if (rules.length === 0) print(NO_RULES);
  for (const rule of json ? [] : rules) {
    const facts = [
      rule.mode,
      `fired ${plural(hits(rule), 'time')}`,
      ...(rule.file === LOCAL_RULES.name ? ['yours alone'] : []),
    ];
    print(`${paint('bold', rule.id)}: ${oneLine(describeRule(rule))} ${paint('dim', `(${facts.join(', ')})`)}`);
    if (rule.say) print(`  ${rule.say}`);
  }
}

function add({ project, store }: Engine, id: string | undefined, flags: RuleFlags & JsonFlag): void {
  const rule = saveRule(project, entryFrom(id, flags), flags.local);
  const backtest = working('Reading the ledger', () => new RulesBacktest([rule]).overLedger(store));
  const [outcome] = backtest.outcomes();
  if (flags.json) printJson({ ...gist(rule), ...outcome });
  else if (outcome) {
    print(
      oneLine(`Added ${rule.id} to ${rule.file}: ${rule.mode} ${describeRule(rule)}.`),
      backtest.calls === 0
        ? 'The ledger has no calls to try it on. "orch import" adds past sessions.'
        : `Over the ledger's ${plural(backtest.calls, 'call')}: ${countOf(outcome)}.`,
      ...backtestLines(outcome).slice(1),
    );
  }
}

function remove({ project }: Engine, typed: string, { json }: JsonFlag): void {
  // One's own rule goes first, where it has the same id as the team's.
  const rule = requireRules(project).findLast(({ id }) => id.toLowerCase() === typed.trim().toLowerCase());
  if (!rule) throw new InputError(`no rule has the id ${clip(oneLine(typed), 80)}; see "orch rules"`);
  removeRule(project, rule.file === LOCAL_RULES.name ? LOCAL_RULES : TEAM_RULES, rule.id);
  if (json) printJson(gist(rule));
  else print(`Removed ${rule.id} from ${rule.file}.`);
}

/** One argument is a whole line. Several are the words of one command, as the shell has already split them. */
function lineOf(words: readonly string[], powershell: boolean): string {
  const forPowerShell = (word: string): string =>
    /[\s'"`$;|&(){}#]|^$/.test(word) ? `'${word.replaceAll("'", "''")}'` : word;
  return words.length === 1 ? (words[0] ?? '') : words.map(powershell ? forPowerShell : shellWord).join(' ');
}

function test(
  { project }: Engine,
  words: readonly string[],
  { json, powershell = false }: JsonFlag & { powershell?: boolean },
): void {
  const [workspace, cwd] = [new DiskWorkspace(project), process.cwd()];
  const action: Action = {
    kind: 'shell',
    command: lineOf(words, powershell),
    syntax: powershell ? 'powershell' : undefined,
  };
  const call = { id: `test-${Date.now()}`, tool: 'shell', action, inputChars: 0 };
  const facts = describeCall(call, { session: 'rules test', cwd, attended: false }, workspace);
  const firings = judgeCall(requireRules(project), { workspace, cwd, facts, action });
  if (firings.length > 0) process.exitCode = 1;
  if (json) printJson({ ok: firings.length === 0, rules: firings.map(({ rule }) => gist(rule)) });
  else if (firings.length === 0) print('No rule fires.');
  for (const firing of json ? [] : firings) {
    print(
      `${paint('red', firing.rule.mode)} ${paint('bold', firing.rule.id)}`,
      `  ${objection([firing], firing.rule.mode)}`,
    );
  }
}

async function backtest(cli: Cli, paths: readonly string[], { json }: JsonFlag): Promise<void> {
  const { project, store } = cli.open();
  const rules = requireRules(project);
  const run = new RulesBacktest(rules);
  if (paths.length > 0) await cli.eachPastCall(paths, (call) => run.add(call));
  else if (rules.length > 0) working('Reading the ledger', () => run.overLedger(store));
  if (json) printJson(run.outcomes());
  else if (rules.length === 0) print(NO_RULES);
  else {
    print(`Over ${plural(run.calls, 'call')}:`, ...run.outcomes().flatMap(backtestLines));
    if (run.partial > 0)
      print(
        paint(
          'dim',
          `The ledger holds only a part of ${plural(run.partial, 'call')}, so a rule may have matched more.`,
        ),
      );
  }
}

function register(program: Command, cli: Cli): void {
  const rules = program.command('rules').description('list, edit and try what agents may not do');
  const flagsOf = <Flags>(own: Flags): Flags & JsonFlag => ({ ...own, ...rules.opts() });
  rules.option(...JSON_FLAG).action((flags) => list(cli.open(), flags));
  rules
    .command('add [id]')
    .description('add a rule, and say how often it would have fired')
    .option('--run <command>', 'a program, then words that must follow; may be repeated', repeatable)
    .option('--edit <glob>', 'files that a call would change', repeatable)
    .option('--read <glob>', 'files that a call would show', repeatable)
    .option('--commit <glob>', 'files that a commit would take', repeatable)
    .option('--stop', 'the end of a turn that changed files')
    .option('--exact', 'with --run: no further words but flags')
    .option('--adds <text>', 'with --edit: only if the edit brings this text in', repeatable)
    .option('--branch <name>', 'only on this branch', repeatable)
    .option('--unless-passed <command>', 'not if this has passed on the files as they are', repeatable)
    .addOption(new Option('--mode <mode>', 'what happens (default: deny)').choices(MODES))
    .option('--say <text>', 'what the agent is told, best with what to do instead')
    .option('--local', 'for you alone, in rules.local.yaml')
    .action((id, flags) => add(cli.open(), id, flagsOf(flags)));
  rules
    .command('remove <id>')
    .description('remove a rule')
    .action((id) => remove(cli.open(), id, flagsOf({})));
  rules
    .command('test <command...>')
    .description('exit 1, naming the rule, if one would fire on this command line now')
    .option('--powershell', 'read the line as PowerShell')
    .allowUnknownOption()
    .action((words, flags) => test(cli.open(), words, flagsOf(flags)));
  rules
    .command('backtest [path...]')
    .description('say how often each rule would have fired, over the ledger or these transcripts')
    .action((paths) => backtest(cli, paths, flagsOf({})));
}

export const rulesCommand: Subcommand = {
  job: 'daily',
  examples: [
    'orch rules add use-bun --run npm --run yarn --say "Use bun."',
    'orch rules test "cd web && npm install"',
    'orch rules backtest',
  ],
  register,
};
