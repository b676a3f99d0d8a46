import { rmSync } from 'node:fs';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { HOSTS } from '../../../hosts/index.js';
import { isVisible, Plan } from '../../../hosts/install/plan.js';
import { bequeathShared, dropReceipt, type FileReceipt, readReceipt } from '../../../hosts/install/receipt.js';
import { takeBack } from '../../../hosts/install/undo.js';
import { mentionsOrch } from '../../../hosts/install/wiring.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { installedMark, type Project } from '../../../platform/project.js';
import { paint, print, printJson } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { here } from '../here.js';

/** Wiring that came with a clone, or whose receipt is lost, is found by planning an install and reading the plan. */
function unrecorded(project: Project, recorded: readonly FileReceipt[]): FileReceipt[] {
  return HOSTS.flatMap((host) => {
    const plan = new Plan(project);
    try {
      host.install(plan);
    } catch {
      // A file that cannot be read as this host's settings was not wired by us.
      return [];
    }
    const files = plan.intended().filter(({ file }) => !recorded.some((entry) => entry.file === file));
    return files.filter(({ file, text }) => isVisible(file) && mentionsOrch(text));
  });
}

function uninstall({ json }: JsonFlag): void {
  const project = here();
  const { files } = readReceipt(project);
  const receipts = [...bequeathShared(project, files), ...unrecorded(project, files)];
  const changes = takeBack(project, receipts).filter(({ file }) => isVisible(file));
  dropReceipt(project);
  for (const path of [installedMark(project), project.cache]) rmSync(path, { recursive: true, force: true });
  if (json) printJson({ changes });
  else {
    print(
      paint(
        'bold',
        changes.length > 0 ? 'orch is no longer wired into any host here.' : 'orch was not wired into any host here.',
      ),
      ...changes.map(({ file, action }) => `  ${paint('green', action)} ${oneLine(file)}`),
      'The ledger, intents and notes stay in .orchestration. Restart any agent that is running.',
    );
  }
}

function register(program: Command): void {
  program
    .command('uninstall')
    .description('take out what init put into the hosts; the ledger stays')
    .option(...JSON_FLAG)
    .action(uninstall);
}

export const uninstallCommand: Subcommand = { job: 'setup', examples: ['orch uninstall'], register };
