import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { HOSTS, nameOf } from '../../../hosts/index.js';
import { obstacleTo } from '../../../hosts/install/obstacles.js';
import { isVisible } from '../../../hosts/install/plan.js';
import {
  bequeath,
  bequeathShared,
  dropReceipt,
  type FileReceipt,
  readReceipt,
} from '../../../hosts/install/receipt.js';
import { takeBack } from '../../../hosts/install/undo.js';
import { unrecorded } from '../../../hosts/install/unrecorded.js';
import { homeAsProject } from '../../../hosts/user-folder.js';
import { JSON_FLAG } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { isTracked } from '../../../platform/git.js';
import { isLocalOnly } from '../../../platform/local-only.js';
import { installedMark, type Project } from '../../../platform/project.js';
import { paint, print, printJson } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { everyWorkTree, mainCheckout } from '../../../platform/work-trees.js';
import { hereWithGit } from '../here.js';
import { excludeFolder } from '../local-mode.js';
import { changeLine, type UserFlags, uninstallUser } from '../user-wiring.js';

const USER_WIRING_STAYS =
  'Your user wiring still runs here. "orch disable" stops it in this clone, and "orch uninstall --user" everywhere.';

/** A host may read its hooks from the main checkout. They stay for as long as another work tree is wired for that host. */
function leftToOthers(project: Project, files: readonly FileReceipt[]): string[] {
  const { repository, root } = project;
  if (!repository || !mainCheckout(project)) return [];
  const isOutside = ({ file }: FileReceipt): boolean => !resolve(root, file).startsWith(`${repository.top}${sep}`);
  const others = everyWorkTree(project).slice(1);
  return HOSTS.flatMap((host) => {
    const heir = others.find((tree) => readReceipt(tree).hosts.includes(nameOf(host)));
    if (!heir) return [];
    const left = unrecorded(project, [], host.install)
      .filter(isOutside)
      .map(({ file }) => file);
    bequeath(
      project,
      heir,
      files.filter(({ file }) => left.includes(file)),
    );
    return left;
  });
}

function uninstall({ host: typed, json }: UserFlags): void {
  if (typed) throw new InputError('--host goes with --user. A project is unwired from all hosts at once.');
  const project = hereWithGit();
  const { files } = readReceipt(project);
  const found = HOSTS.flatMap((host) => unrecorded(project, files, host.install));
  const left = leftToOthers(project, files);
  // In a project that is kept local, what git tracks is the team's.
  const isTeams = (file: string): boolean => isLocalOnly(project) && isTracked(project.root, file);
  const receipts = [...bequeathShared(project, files), ...found].filter(
    ({ file }) => !left.includes(file) && !isTeams(file),
  );
  const notes = receipts.flatMap(({ file }) => {
    const obstacle = obstacleTo(project, resolve(project.root, file));
    return obstacle ? [`${file} is left alone: ${obstacle.reason}.`] : [];
  });
  const changes = takeBack(project, receipts).filter(({ file }) => isVisible(file));
  dropReceipt(project);
  // The folder stays, and so must stay out of git's sight.
  if (isLocalOnly(project)) excludeFolder(project, true);
  for (const path of [installedMark(project), project.cache]) rmSync(path, { recursive: true, force: true });
  if (json) printJson(notes.length > 0 ? { changes, notes } : { changes });
  else {
    const isUserWired = readReceipt(homeAsProject(homedir())).hosts.length > 0;
    print(
      paint(
        'bold',
        changes.length > 0 ? 'orch is no longer wired into any host here.' : 'orch was not wired into any host here.',
      ),
      ...changes.map(changeLine),
      ...notes.map((note) => paint('yellow', oneLine(note))),
      'The ledger, intents and notes stay in .orchestration. Restart any agent that is running.',
      ...(isUserWired ? [paint('yellow', USER_WIRING_STAYS)] : []),
    );
  }
}

function register(program: Command): void {
  program
    .command('uninstall')
    .description('take out what init put into the hosts; the ledger stays')
    .option('--user', 'take out what "init --user" put in')
    .option('--host <name...>', 'with --user: only these hosts')
    .option(...JSON_FLAG)
    .action((flags: UserFlags) => (flags.user ? uninstallUser(flags) : uninstall(flags)));
}

export const uninstallCommand: Subcommand = {
  job: 'setup',
  examples: ['orch uninstall', 'orch uninstall --user'],
  register,
};
