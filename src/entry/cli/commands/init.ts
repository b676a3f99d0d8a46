import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Command, Option } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { isDisabledHere, requireSettings } from '../../../engine/settings/settings.js';
import { openEngine } from '../../../features/index.js';
import type { Host } from '../../../hosts/host.js';
import { DEFAULT_HOST, HOSTS, nameOf } from '../../../hosts/index.js';
import { repairBorrowed } from '../../../hosts/install/borrowed.js';
import { isVisible, Plan, WouldShow } from '../../../hosts/install/plan.js';
import { addToReceipt, readReceipt } from '../../../hosts/install/receipt.js';
import { choose, JSON_FLAG } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { namesIn } from '../../../platform/files.js';
import { requireGit } from '../../../platform/git-obstacle.js';
import { linksIn, unlinked } from '../../../platform/links.js';
import { findProject, ORCHESTRATION, type Project, projectAt } from '../../../platform/project.js';
import { paint, print, printJson } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { mainCheckout } from '../../../platform/work-trees.js';
import { checkNeighbours } from '../../doctor/neighbours.js';
import { chooseLocal, seedFromMainCheckout, setLocalOnly, takeBackWhatGitSees } from '../local-mode.js';
import { replayLedger } from '../replaying.js';
import { scaffold } from '../scaffold.js';
import { refuseSparse } from '../sparse.js';
import { changeLine, initUser, type UserFlags } from '../user-wiring.js';

interface Flags extends UserFlags {
  trackLessons?: boolean;
  local?: boolean;
  shared?: boolean;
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

function hostsToWire(project: Project, typed: readonly string[] | undefined): Host[] {
  const names = typed?.flatMap((list) => list.split(',')).map((name) => choose(name, HOSTS.map(nameOf), 'a host'));
  // A linked work tree lacks the signs that git ignores.
  const wired = [project, mainCheckout(project)].flatMap((tree) => (tree ? readReceipt(tree).hosts : []));
  const top = project.repository?.top ?? project.root;
  const isThere = (sign: string): boolean => namesIn(join(top, dirname(sign))).includes(basename(sign));
  const isUsed = (host: Host): boolean => wired.includes(nameOf(host)) || host.signs.some(isThere);
  const chosen = HOSTS.filter((host) => (names ? names.includes(nameOf(host)) : isUsed(host)));
  return chosen.length > 0 ? chosen : [DEFAULT_HOST];
}

/** A host with an obstacle is left out with a note, unless the person named it or no other is left. */
function planSetUp(
  project: Project,
  wanted: readonly Host[],
  flags: Flags,
  isLocal: boolean,
): { plan: Plan; hosts: Host[] } {
  const plan = new Plan(project, isLocal);
  scaffold(plan, flags.trackLessons ?? false);
  const skipped = wanted.flatMap((host) => {
    const obstacle = plan.attempt(() => host.install(plan));
    if (obstacle) plan.notes.push(`${host.title} is not wired here: ${obstacle.message}`);
    return obstacle ? [{ host, obstacle }] : [];
  });
  // The user's wiring can stand in for a file that git would see, and it needs the folder.
  const blocked = skipped.filter(({ obstacle }) => !(obstacle instanceof WouldShow));
  const [first] = blocked;
  if (first && (flags.host || blocked.length === wanted.length))
    throw new InputError(`${first.host.title} cannot be wired, so nothing was changed: ${first.obstacle.message}`);
  for (const host of HOSTS) repairBorrowed(plan, host, wanted.includes(host));
  plan.restyle();
  return { plan, hosts: wanted.filter((host) => !skipped.some((one) => one.host === host)) };
}

function nextSteps(isLocal: boolean, trackLessons: boolean = false): string[] {
  const importing = 'To start with lessons and statistics from your past sessions here, run "orch import".';
  if (isLocal)
    return [
      'Work with your agent as usual. Git sees nothing of orch in this clone, until you run "orch init --shared".',
      importing,
    ];
  return [
    'Work with your agent as usual, and commit .orchestration. Teammates run "orch init" once.',
    importing,
    `agent_trace.jsonl ${trackLessons ? 'is' : 'and lessons/CLAUDE.md are'} generated and ignored, because a file that`,
    'keeps changing blocks checkouts. "orch replay" rebuilds them in any clone.',
  ];
}

async function init(flags: Flags): Promise<void> {
  const project = projectToSetUp();
  requireGit(project.repository);
  for (const link of linksIn(project)) unlinked(project, join(project.root, link));
  refuseSparse(project);
  const isLocal = chooseLocal(project, flags);
  const wanted = hostsToWire(project, flags.host);
  let { plan, hosts } = planSetUp(project, wanted, flags, isLocal);
  requireSettings(project);
  // Only now that nothing can be refused does anything change. Planning again takes those changes in.
  const takenBack = isLocal ? takeBackWhatGitSees(project) : [];
  if (isLocal) seedFromMainCheckout(project);
  if (setLocalOnly(project, isLocal)) ({ plan, hosts } = planSetUp(project, wanted, flags, isLocal));
  const settings = requireSettings(project);
  const written = plan.apply();
  const changes = [...takenBack, ...written]
    .filter(({ file }) => isVisible(file))
    .map(({ file, action }) => ({ file, action }));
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
  for (const { message, fix } of checkNeighbours(project)) plan.notes.push(`${message}. ${fix}`);
  if (flags.json) {
    printJson({ root: project.root, hosts: hosts.map(nameOf), local: isLocal, changes, notes: plan.notes });
    return;
  }
  const titles = hosts.map(({ title }) => title).join(', ');
  print(
    paint('bold', `orch is ${changes.length > 0 ? 'now' : 'already'} set up${titles && ` for ${titles}`}.`),
    ...changes.map(changeLine),
    ...plan.notes.map((note) => paint('yellow', oneLine(note))),
    '',
    ...nextSteps(isLocal, flags.trackLessons),
  );
}

function register(program: Command): void {
  program
    .command('init')
    .description('set up .orchestration and wire the hooks; safe to repeat')
    .option('--host <name...>', `${HOSTS.map(nameOf).join(', ')} (default: those in use here)`)
    .option('--track-lessons', 'let git track lessons/CLAUDE.md')
    .addOption(
      new Option('--local', 'keep all of orch out of git, in this clone').conflicts(['shared', 'trackLessons']),
    )
    .option('--shared', 'undo --local, so that .orchestration can be committed')
    .addOption(
      new Option('--user', 'wire the hosts once, for all your projects').conflicts(['trackLessons', 'local', 'shared']),
    )
    .option(...JSON_FLAG)
    .action((flags: Flags) => (flags.user ? initUser(flags) : init(flags)));
}

export const initCommand: Subcommand = {
  job: 'setup',
  examples: ['orch init', 'orch init --user', 'orch init --local', 'orch init --track-lessons'],
  register,
};
