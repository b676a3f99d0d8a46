import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import type { Cli } from '../../engine/feature.js';
import { JOBS } from '../../engine/feature.js';
import { FEATURE_COMMANDS } from '../../features/commands.js';
import { openEngine } from '../../features/index.js';
import { eachPastCall } from '../../history/backtest/past-calls.js';
import { eachPastPrompt } from '../../history/import/past-prompts.js';
import { DEFAULT_HOST, HOSTS, hostNamed } from '../../hosts/index.js';
import { choose } from '../../platform/arguments.js';
import { codeOf, InputError, messageOf } from '../../platform/errors.js';
import { hasGitJustFailed } from '../../platform/git.js';
import { explainObstacle, gitObstacle } from '../../platform/git-obstacle.js';
import { findProject } from '../../platform/project.js';
import { warn } from '../../platform/terminal.js';
import { takeOverruns } from '../../platform/time-budget.js';
import { COMMANDS } from './commands/index.js';
import { here } from './here.js';

const EXAMPLES = ['orch demo', 'orch init', 'orch status', 'orch log main..HEAD', 'orch help intent'];

const CLI: Cli = {
  open: () => openEngine(here()),
  dialectFor: (name) => (hostNamed(name) ?? DEFAULT_HOST).dialect,
  isAgentShell: () => HOSTS.some(({ hooks }) => hooks && process.env[hooks.sessionVariable]),
  instructionFiles: HOSTS.flatMap(({ instructionFiles }) => instructionFiles),
  eachPastCall: (paths, visit) => eachPastCall(here(), paths, visit),
  eachPastPrompt: (paths, visit) => eachPastPrompt(here(), paths, visit),
};

function showExamples(command: Command, examples: readonly string[]): void {
  if (examples.length > 0) command.addHelpText('after', `\nExamples:\n  ${examples.join('\n  ')}`);
}

function registerAll(program: Command): void {
  const all = [...COMMANDS, ...FEATURE_COMMANDS];
  for (const [job, heading] of Object.entries(JOBS)) {
    for (const { register, examples } of all.filter((one) => one.job === job)) {
      const known = program.commands.length;
      register(program, CLI);
      for (const command of program.commands.slice(known)) showExamples(command.helpGroup(heading), examples);
    }
  }
  program.commandsGroup('More:').helpCommand(true);
  showExamples(program, EXAMPLES);
}

/** A command that works alone too would take a mistyped subcommand for one argument too many. */
function checkSubcommand(program: Command, [name, word]: readonly string[]): void {
  const names = program.commands.find((one) => one.name() === name)?.commands.map((one) => one.name()) ?? [];
  if (names.length > 0 && word && !/^(-|help$)/.test(word)) choose(word, names, `a command of "orch ${name}"`);
}

/** A command that did without git's answers says so, and `status` always looks. `doctor` has it among its findings. */
function warnOfGit(command: string | undefined): void {
  if (command === 'doctor' || !(command === 'status' || hasGitJustFailed())) return;
  const obstacle = gitObstacle(findProject(process.cwd())?.repository);
  if (obstacle) warn(explainObstacle(obstacle));
}

/** Exits 0 on success, 1 on a finding, and 2 on bad usage or input. */
export async function run(argv: readonly string[]): Promise<void> {
  // A reader such as `head` has seen enough.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 2));
  const program = new Command('orch')
    .description('Records what coding agents do, suggests delegation, keeps edits in scope, and writes the lessons.')
    .version(version)
    .exitOverride();
  registerAll(program);
  try {
    checkSubcommand(program, argv.slice(2));
    await program.parseAsync(argv);
    for (const overrun of takeOverruns()) warn(overrun);
    warnOfGit(argv[2]);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error instanceof InputError || codeOf(error)) {
      warn(messageOf(error));
      process.exitCode = 2;
    } else throw error;
  }
}
