import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { isDisabledHere, requireSettings } from '../../../engine/settings/settings.js';
import { openEngine } from '../../../features/index.js';
import type { Host } from '../../../hosts/host.js';
import { DEFAULT_HOST, HOSTS, nameOf } from '../../../hosts/index.js';
import { isVisible, Plan } from '../../../hosts/install/plan.js';
import { addToReceipt, readReceipt } from '../../../hosts/install/receipt.js';
import { choose, JSON_FLAG } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { findProject, ORCHESTRATION, type Project, projectAt } from '../../../platform/project.js';
import { paint, print, printJson } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { mainCheckout } from '../../../platform/work-trees.js';
import { replayLedger } from '../replaying.js';
import { scaffold } from '../scaffold.js';
import { changeLine, initUser, type UserFlags } from '../user-wiring.js';

interface Flags extends UserFlags {
  trackLessons?: boolean;
}

/** The project that this folder already belongs to, within its own repository; else a new one here. */
function projectToSetUp(): Project {
  const fresh = projectAt(realpathSync.native(process.cwd()));
  const existing = findProject(fresh.root);
  if (existing && existing.repository?.top === fresh.repository?.top) return existing;
  if (fresh.root === homedir())
    throw new InputError('this is your home folder. Run "orch init" in a project, or "orch init --user".');
  return fresh;
}

function hostsToWire(plan: Plan, typed: readonly string[] | undefined): Host[] {
  const names = typed?.flatMap((list) => list.split(',')).map((name) => choose(name, HOSTS.map(nameOf), 'a host'));
  // A linked work tree lacks the signs that git ignores.
  const wired = [plan.project, mainCheckout(plan.project)].flatMap((tree) => (tree ? readReceipt(tree).hosts : []));
  const isUsed = (host: Host): boolean =>
    wired.includes(nameOf(host)) || host.signs.some((sign) => existsSync(join(plan.top, sign)));
  const chosen = HOSTS.filter((host) => (names ? names.includes(nameOf(host)) : isUsed(host)));
  return chosen.length > 0 ? chosen : [DEFAULT_HOST];
}

async function init({ host: typed, trackLessons = false, json }: Flags): Promise<void> {
  const project = projectToSetUp();
  const plan = new Plan(project);
  const hosts = hostsToWire(plan, typed);
  const settings = requireSettings(project);
  scaffold(plan, trackLessons);
  for (const host of hosts) host.install(plan);
  const written = plan.apply();
  const changes = written.filter(({ file }) => isVisible(file)).map(({ file, action }) => ({ file, action }));
  // The folder itself is the ledger's, and outlives an uninstall.
  const wiring = written.filter(({ file }) => !file.startsWith(`${ORCHESTRATION}/`) || file.includes('/.local/'));
  addToReceipt(
    project,
    hosts.map(nameOf),
    wiring.filter(({ file }) => !file.endsWith('/.gitignore')),
  );
  const engine = openEngine(project);
  await replayLedger(engine, { writes: true });
  engine.refresh('person');
  if (project.prefix) plan.notes.push(`The project is the folder ${project.prefix} of this repository.`);
  if (!project.repository)
    plan.notes.push('This folder is not in a git repository. Run "orch init" again after "git init".');
  if (isDisabledHere(project) || !settings.enabled) plan.notes.push('orch is switched off here: see "orch enable".');
  if (json) {
    printJson({ root: project.root, hosts: hosts.map(nameOf), changes, notes: plan.notes });
    return;
  }
  print(
    paint(
      'bold',
      `orch is ${changes.length > 0 ? 'now' : 'already'} set up for ${hosts.map(({ title }) => title).join(', ')}.`,
    ),
    ...changes.map(changeLine),
    ...plan.notes.map((note) => paint('yellow', oneLine(note))),
    '',
    'Work with your agent as usual, and commit .orchestration. Teammates run "orch init" once.',
    'To start with lessons and statistics from your past sessions here, run "orch import".',
    `agent_trace.jsonl ${trackLessons ? 'is' : 'and lessons/CLAUDE.md are'} generated and ignored, because a file that`,
    'keeps changing blocks checkouts. "orch replay" rebuilds them in any clone.',
  );
}

function register(program: Command): void {
  program
    .command('init')
    .description('set up .orchestration and wire the hooks; safe to repeat')
    .option('--host <name...>', `${HOSTS.map(nameOf).join(', ')} (default: those in use here)`)
    .option('--track-lessons', 'let git track lessons/CLAUDE.md')
    .addOption(new Option('--user', 'wire the hosts once, for all your projects').conflicts('trackLessons'))
    .option(...JSON_FLAG)
    .action((flags: Flags) => (flags.user ? initUser(flags) : init(flags)));
}

export const initCommand: Subcommand = {
  job: 'setup',
  examples: ['orch init', 'orch init --user', 'orch init --track-lessons'],
  register,
};
