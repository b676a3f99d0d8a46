import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { renew } from '../../../engine/renew.js';
import { isDisabledHere, requireSettings } from '../../../engine/settings/settings.js';
import { isVisible, Plan } from '../../../hosts/install/plan.js';
import { addToReceipt, readReceipt } from '../../../hosts/install/receipt.js';
import type { Installer } from '../../../hosts/installer.js';
import { DEFAULT_INSTALLER, INSTALLERS } from '../../../hosts/installers.js';
import { choose, JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { findProject, ORCHESTRATION, type Project, projectAt } from '../../../platform/project.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { rebuild } from '../../../store/replay.js';
import { scaffold } from '../scaffold.js';

interface Flags extends JsonFlag {
  host?: string[];
  trackLessons?: boolean;
}

/** The project that this folder already belongs to, within its own repository; else a new one here. */
function projectToSetUp(): Project {
  const fresh = projectAt(realpathSync.native(process.cwd()));
  const existing = findProject(fresh.root);
  if (existing && existing.repository?.top === fresh.repository?.top) return existing;
  if (fresh.root === homedir()) throw new InputError('this is your home folder. Run "orch init" in a project.');
  return fresh;
}

function installersFor(plan: Plan, typed: readonly string[] | undefined): Installer[] {
  const known = INSTALLERS.map(({ name }) => name);
  const names = typed?.flatMap((list) => list.split(',')).map((name) => choose(name, known, 'a host'));
  const wired = readReceipt(plan.project).hosts;
  const isUsed = ({ name, signs }: Installer): boolean =>
    wired.includes(name) || signs.some((sign) => existsSync(join(plan.top, sign)));
  const chosen = INSTALLERS.filter((installer) => (names ? names.includes(installer.name) : isUsed(installer)));
  return chosen.length > 0 ? chosen : [DEFAULT_INSTALLER];
}

function init({ host, trackLessons = false, json }: Flags): void {
  const project = projectToSetUp();
  const plan = new Plan(project);
  const installers = installersFor(plan, host);
  const settings = requireSettings(project);
  scaffold(plan, trackLessons);
  for (const installer of installers) installer.install(plan);
  const written = plan.apply();
  const changes = written.filter(({ file }) => isVisible(file)).map(({ file, action }) => ({ file, action }));
  // The folder itself is the ledger's, and outlives an uninstall.
  const wiring = written.filter(({ file }) => !file.startsWith(`${ORCHESTRATION}/`) || file.includes('/.local/'));
  addToReceipt(
    project,
    installers.map(({ name }) => name),
    wiring.filter(({ file }) => !file.endsWith('/.gitignore')),
  );
  renew(project, working('Reading the ledger', () => rebuild(project)).snapshot, 'person');
  if (project.prefix) plan.notes.push(`The project is the folder ${project.prefix} of this repository.`);
  if (!project.repository)
    plan.notes.push('This folder is not in a git repository. Run "orch init" again after "git init".');
  if (isDisabledHere(project) || !settings.enabled) plan.notes.push('orch is switched off here: see "orch enable".');
  if (json) {
    printJson({ root: project.root, hosts: installers.map(({ name }) => name), changes, notes: plan.notes });
    return;
  }
  print(
    paint(
      'bold',
      `orch is ${changes.length > 0 ? 'now' : 'already'} set up for ${installers.map(({ title }) => title).join(', ')}.`,
    ),
    ...changes.map(({ file, action }) => `  ${paint('green', action)} ${oneLine(file)}`),
    ...plan.notes.map((note) => paint('yellow', oneLine(note))),
    '',
    'Work with your agent as usual, and commit .orchestration. Teammates run "orch init" once.',
    'To start with lessons and statistics from your past sessions here, run "orch import".',
    `agent_trace.jsonl ${trackLessons ? 'is' : 'and lessons/CLAUDE.md are'} generated and ignored, because a file that`,
    'keeps changing blocks checkouts. "orch replay" rebuilds them in any clone.',
  );
}

export function register(program: Command): void {
  program
    .command('init')
    .description('set up .orchestration and wire the hooks; safe to repeat')
    .option('--host <name...>', `${INSTALLERS.map(({ name }) => name).join(', ')} (default: those in use here)`)
    .option('--track-lessons', 'let git track lessons/CLAUDE.md')
    .option(...JSON_FLAG)
    .action(init);
}
