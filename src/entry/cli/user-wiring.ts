/** `init --user` and `uninstall --user`, which work from any folder. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Host } from '../../hosts/host.js';
import { DEFAULT_HOST, HOSTS, nameOf } from '../../hosts/index.js';
import type { Change } from '../../hosts/install/plan.js';
import { readReceipt } from '../../hosts/install/receipt.js';
import { unwireUser, wireUser } from '../../hosts/install/user.js';
import { homeAsProject } from '../../hosts/user-folder.js';
import { choose, type JsonFlag } from '../../platform/arguments.js';
import type { Project } from '../../platform/project.js';
import { paint, print, printJson } from '../../platform/terminal.js';
import { oneLine } from '../../platform/text.js';

export interface UserFlags extends JsonFlag {
  user?: boolean;
  host?: string[];
}

const wirable = (): Host[] => HOSTS.filter((host) => host.installForUser);

function hostsNamed(typed: readonly string[]): Host[] {
  const names = typed
    .flatMap((list) => list.split(','))
    .map((name) => choose(name, wirable().map(nameOf), 'a host that can be wired for a user'));
  return HOSTS.filter((host) => names.includes(nameOf(host)));
}

function hostsInUse(user: Project): Host[] {
  const wired = readReceipt(user).hosts;
  const used = wirable().filter(
    (host) => wired.includes(nameOf(host)) || (host.homeFolder && existsSync(host.homeFolder(process.env, user.root))),
  );
  return used.length > 0 ? used : [DEFAULT_HOST];
}

/** The person's own files, by their whole paths. */
function shown(user: Project, changes: readonly Change[]): Change[] {
  return changes
    .map(({ file, action }) => ({ file: resolve(user.root, file), action }))
    .filter(({ file }) => !file.startsWith(user.dir));
}

export const changeLine = ({ file, action }: Change): string => `  ${paint('green', action)} ${oneLine(file)}`;

export function initUser({ host: typed, json }: UserFlags): void {
  const user = homeAsProject(homedir());
  const hosts = typed ? hostsNamed(typed) : hostsInUse(user);
  const { changes: all, notes } = wireUser(hosts, process.env, user.root);
  const changes = shown(user, all);
  const titles = hosts.map(({ title }) => title).join(', ');
  if (json) printJson({ root: user.root, hosts: hosts.map(nameOf), changes, notes });
  else
    print(
      paint('bold', `orch is ${all.length > 0 ? 'now' : 'already'} set up for ${titles}, for this user.`),
      ...changes.map(changeLine),
      ...notes.map((note) => paint('yellow', oneLine(note))),
      '',
      'It works in every clone and work tree that has .orchestration, and does nothing elsewhere.',
      'To start a project, run "orch init" in it. Restart any agent that is running.',
    );
}

export function uninstallUser({ host: typed, json }: UserFlags): void {
  const user = homeAsProject(homedir());
  const changes = shown(user, unwireUser(typed ? hostsNamed(typed) : wirable(), process.env, user.root));
  if (json) printJson({ changes });
  else
    print(
      paint('bold', changes.length > 0 ? "This user's wiring is taken out." : 'This user had no such wiring.'),
      ...changes.map(changeLine),
      'Projects keep their own wiring and their ledgers. Restart any agent that is running.',
    );
}
