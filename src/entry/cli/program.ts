import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { register as prefs } from '../../features/delegation/prefs-command.js';
import { register as respond } from '../../features/delegation/respond-command.js';
import { register as intent } from '../../features/intents/commands.js';
import { register as lessons } from '../../features/lessons/commands.js';
import { choose } from '../../platform/arguments.js';
import { codeOf, InputError, messageOf } from '../../platform/errors.js';
import { warn } from '../../platform/terminal.js';
import { register as backtest } from './commands/backtest.js';
import { register as blame } from './commands/blame.js';
import { register as demo } from './commands/demo.js';
import { register as doctor } from './commands/doctor.js';
import { register as exportTrace } from './commands/export.js';
import { register as hook } from './commands/hook.js';
import { register as importing } from './commands/import.js';
import { register as init } from './commands/init.js';
import { register as log } from './commands/log.js';
import { register as mcp } from './commands/mcp.js';
import { register as purge } from './commands/purge.js';
import { register as replay } from './commands/replay.js';
import { register as report } from './commands/report.js';
import { register as stats } from './commands/stats.js';
import { register as status } from './commands/status.js';
import { register as switches } from './commands/switch.js';
import { register as uninstall } from './commands/uninstall.js';
import { register as verify } from './commands/verify.js';
import { register as watch } from './commands/watch.js';
import { EXAMPLES } from './examples.js';

const COMMANDS = [
  init,
  uninstall,
  doctor,
  demo,
  status,
  switches,
  respond,
  prefs,
  intent,
  lessons,
  importing,
  backtest,
  replay,
  verify,
  purge,
  watch,
  log,
  stats,
  blame,
  report,
  exportTrace,
  mcp,
  hook,
];

/** A command that works alone too would take a mistyped subcommand for one argument too many. */
function checkSubcommand(program: Command, [name, word]: readonly string[]): void {
  const names = program.commands.find((one) => one.name() === name)?.commands.map((one) => one.name()) ?? [];
  if (names.length > 0 && word && !/^(-|help$)/.test(word)) choose(word, names, `a command of "orch ${name}"`);
}

/** Exits 0 on success, 1 on a finding, and 2 on bad usage or input. */
export async function run(argv: readonly string[]): Promise<void> {
  // A reader such as `head` has seen enough.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 2));
  const program = new Command('orch')
    .description('Records what coding agents do, suggests delegation, keeps edits in scope, and writes the lessons.')
    .version(version)
    .exitOverride();
  for (const register of COMMANDS) register(program);
  for (const command of [program, ...program.commands]) {
    const examples = EXAMPLES[command.name()];
    if (examples) command.addHelpText('after', `\nExamples:\n  ${examples.join('\n  ')}`);
  }
  try {
    checkSubcommand(program, argv.slice(2));
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error instanceof InputError || codeOf(error)) {
      warn(messageOf(error));
      process.exitCode = 2;
    } else throw error;
  }
}
