/** What a linked work tree lacks, each in one line with what to do about it. */
import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { firstTime } from '../engine/faults.js';
import type { Signal } from '../engine/signal.js';
import { findIntent, openIntents } from '../features/intents/intent.js';
import { INTENTS_FILE, loadIntents } from '../features/intents/load.js';
import { isLocalOnly } from '../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { findRepository } from '../platform/repository.js';
import { listed, oneLine } from '../platform/text.js';
import { mainCheckout } from '../platform/work-trees.js';
import type { Environment } from './host.js';
import { readReceipt } from './install/receipt.js';
import { homeAsProject } from './user-folder.js';

export interface Advice {
  message: string;
  fix: string;
}

export const WIRE_WORK_TREE = 'Run "orch init" here, or "orch init --user" once for every work tree.';

/** Whether a work tree lies in a folder of the main checkout, where a host that looks upwards finds that one's files. */
export const isInside = (project: Project, main: Project): boolean =>
  project.root.startsWith(`${main.repository?.top}${sep}`);

/** A work tree inside the main checkout, from a commit without the folder, falls to the project above it. */
function borrowedProject(project: Project, cwd: string): Advice[] {
  const { repository, root } = project;
  const own = findRepository(cwd);
  if (!own || own.commonDir !== repository?.commonDir || !own.top.startsWith(`${repository.top}${sep}`)) return [];
  return [
    {
      message: `this work tree has no ${ORCHESTRATION}, so it uses the ledger and the intents of ${root}`,
      fix: isLocalOnly(project)
        ? 'Run "orch init" here to give it its own.'
        : `Commit and push ${ORCHESTRATION} there, and new work trees get their own.`,
    },
  ];
}

function unseenIntents(project: Project): Advice[] {
  const main = mainCheckout(project);
  if (!main || !existsSync(main.dir)) return [];
  const { intents } = loadIntents(project);
  const unseen = openIntents(loadIntents(main).intents).flatMap(({ id }) => (findIntent(intents, id) ? [] : [id]));
  if (unseen.length === 0) return [];
  return [
    {
      message: oneLine(`this work tree lacks ${listed(unseen, 3)}, open in ${main.root}`),
      fix: isLocalOnly(project)
        ? `Copy ${ORCHESTRATION}/${INTENTS_FILE.name} from there.`
        : `Commit ${ORCHESTRATION} there, and merge that commit here.`,
    },
  ];
}

export function workTreeAdvice(project: Project, cwd: string): Advice[] {
  return [...borrowedProject(project, cwd), ...unseenIntents(project)];
}

/** For a hook that ran though nothing wired this work tree: the host took it from the main checkout. */
function missingServer(project: Project, host: string, { HOME }: Environment): Advice[] {
  const main = mainCheckout(project);
  const wires = (place: Project): boolean => readReceipt(place).hosts.includes(host);
  if (!main || isInside(project, main) || !wires(main) || wires(project) || (HOME && wires(homeAsProject(HOME))))
    return [];
  return [{ message: 'this work tree has the hooks but not the MCP server, so they are slower', fix: WIRE_WORK_TREE }];
}

/** For the person, as a session starts. Each is said once in a folder. */
export function workTreeNotices(project: Project, host: string, { kind, cwd }: Signal, env: Environment): string[] {
  if (kind !== 'session-start') return [];
  return [...workTreeAdvice(project, cwd), ...missingServer(project, host, env)]
    .filter(({ message }) => firstTime(project, `${cwd} ${message}`))
    .map(({ message, fix }) => `orch: ${message}. ${fix}`);
}
