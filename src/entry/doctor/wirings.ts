/** Which wirings reach a work tree, found by comparing the hosts' files with what `init` would write now. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment, Host, Scope } from '../../hosts/host.js';
import { HOSTS, nameOf } from '../../hosts/index.js';
import { permitsLaterTool } from '../../hosts/install/mcp-tools.js';
import { Obstacle } from '../../hosts/install/obstacles.js';
import { type Pending, Plan, WouldShow } from '../../hosts/install/plan.js';
import { readReceipt } from '../../hosts/install/receipt.js';
import { isOurHandler, mentionsOrch, wiredPaths } from '../../hosts/install/wiring.js';
import { homeAsProject } from '../../hosts/user-folder.js';
import { isInside, WIRE_WORK_TREE } from '../../hosts/work-tree-advice.js';
import { messageOf } from '../../platform/errors.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import type { Project } from '../../platform/project.js';
import { mainCheckout } from '../../platform/work-trees.js';
import { broken, type Finding, ok, warning } from './finding.js';

export interface Wiring {
  host: Host;
  scope: Scope;
  /** Whether the host finds hooks of ours, working or not. */
  isPresent: boolean;
  finding: Finding;
  /** Each Node and script that it names. */
  paths: { node: string; script: string }[];
  /** Why every hook of this wiring starts Node. */
  slow?: string;
}

export function isOnPath(program: string, env: Environment): boolean {
  return (env.PATH ?? '')
    .split(delimiter)
    .some((dir) => ['', '.exe', '.cmd'].some((end) => existsSync(join(dir, program + end))));
}

/** Whether a file differs only in the form of our handlers and the tools that it permits, or is one that each release generates anew. */
function isOnlyOlder({ file, text, planned, isGenerated }: Pending): boolean {
  if (text === undefined || isGenerated) return text !== undefined;
  const gist = (json: string): string =>
    JSON.stringify(parseJsonObject(json, file), (_, value) => {
      if (Array.isArray(value)) return value.filter((entry) => !permitsLaterTool(entry));
      return isOurHandler(value) ? wiredPaths(JSON.stringify(value)) : value;
    });
  return file.endsWith('.json') && gist(text) === gist(planned);
}

function compare(plan: Plan, subject: string, rerun: string, expected: boolean): Omit<Wiring, 'host' | 'scope'> {
  const files = plan.intended();
  const held = files.map(({ text }) => text).join('\n');
  // A block of instructions comes with the clone, and runs nothing.
  const isPresent = files.some(({ text, steps }) => steps.some(({ kind }) => kind !== 'block') && mentionsOrch(text));
  const paths = wiredPaths(held);
  const planned = wiredPaths(files.map((file) => file.planned).join('\n'));
  const moved = paths.flatMap(({ node, script }) => [node, script]).find((path) => !existsSync(path));
  const pending = plan.pending().filter(({ file }) => !file.endsWith('info/exclude'));
  const outdated = pending.filter((file) => !isOnlyOlder(file)).map(({ file }) => file);
  const startsNode = process.platform !== 'win32' && /hook\.cjs'? \w+"/.test(held) && !held.includes('hook.sh');

  const judge = (): Finding => {
    if (!isPresent && expected) return broken(subject, 'its wiring is gone, so nothing is recorded', rerun);
    if (!isPresent) return warning(subject, 'is used in this repository, but is not wired', rerun);
    if (moved) return broken(subject, `its wiring names ${moved}, which has moved or is gone`, rerun);
    if (paths.length === planned.length && JSON.stringify(paths) !== JSON.stringify(planned))
      return warning(subject, 'is wired to another Node or another copy of orch than this one', rerun);
    if (outdated.length > 0) {
      const message = `its wiring in ${outdated.join(', ')} is incomplete or out of date`;
      return (expected ? broken : warning)(subject, message, rerun);
    }
    if (pending.length === 0) return ok(subject, 'is wired');
    if (pending.every(({ isGenerated }) => isGenerated)) {
      return warning(
        subject,
        `its wiring in ${pending.map(({ file }) => file).join(', ')} is incomplete or out of date`,
        rerun,
      );
    }
    if (held.includes('command -v orch') || process.platform === 'win32')
      return warning(subject, 'its wiring is from an earlier release, and can fail in PowerShell', rerun);
    const gain = startsNode ? ', but starts Node for each hook; a new one is faster' : '';
    return warning(subject, `its wiring is from an earlier release. It works${gain}`, rerun);
  };
  const shared = paths.length === 0 && 'its wiring is shared through git, and so names no server';
  return {
    isPresent,
    finding: judge(),
    paths,
    slow: shared || (startsNode ? 'its wiring is from an earlier release' : undefined),
  };
}

function inspect(host: Host, scope: Scope, place: Project, install: (plan: Plan) => void): Wiring {
  const subject = scope === 'user' ? `${host.title} (user)` : host.title;
  const rerun = `Run "orch init ${scope === 'user' ? '--user ' : ''}--host ${nameOf(host)}".`;
  const expected = readReceipt(place).hosts.includes(nameOf(host));
  const plan = new Plan(place);
  try {
    const obstacle = plan.attempt(() => install(plan));
    if (obstacle) throw obstacle;
  } catch (error) {
    const [cause, fix] =
      error instanceof Obstacle ? [error.reason, error.fix] : [messageOf(error), `Fix that file. ${rerun}`];
    const finding = (expected && !(error instanceof WouldShow) ? broken : warning)(subject, cause, fix);
    return { host, scope, isPresent: false, finding, paths: [] };
  }
  return { host, scope, ...compare(plan, subject, rerun, expected) };
}

function ofProject(project: Project, host: Host): Wiring | undefined {
  const dirs = [project.root, project.repository?.top ?? project.root];
  const inUse = host.signs.some((sign) => dirs.some((dir) => existsSync(join(dir, sign))));
  const isKnown = inUse || readReceipt(project).hosts.includes(nameOf(host));
  return isKnown ? inspect(host, 'project', project, host.install) : undefined;
}

/** What a linked work tree with no wiring of its own gets of the main checkout's. */
function ofMainCheckout(project: Project, host: Host): Wiring | undefined {
  const main = mainCheckout(project);
  if (!main || !readReceipt(main).hosts.includes(nameOf(host))) return undefined;
  const theirs = inspect(host, 'project', main, host.install);
  if (!host.inheritsHooks || !theirs.isPresent) {
    const finding = warning(host.title, 'is wired in the main checkout, but not in this work tree', WIRE_WORK_TREE);
    return { host, scope: 'project', isPresent: false, finding, paths: [] };
  }
  if (theirs.finding.level === 'broken')
    return { ...theirs, finding: { ...theirs.finding, fix: `In ${main.root}: ${theirs.finding.fix}` } };
  if (isInside(project, main)) return { ...theirs, finding: ok(host.title, 'is wired through the main checkout') };
  const slow = "this work tree has the main checkout's hooks, but not its MCP server";
  return { ...theirs, slow, finding: warning(host.title, slow, WIRE_WORK_TREE) };
}

/** One wiring that is present is enough for a host, so beside it only those that are present or broken are given. */
export function wiringsOf(project: Project, env: Environment, home: string): Wiring[] {
  const user = homeAsProject(home);
  const forUser = readReceipt(user).hosts;
  return HOSTS.flatMap((host) => {
    const users = forUser.includes(nameOf(host))
      ? inspect(host, 'user', user, (plan) => host.installForUser?.(plan, env, user.root))
      : undefined;
    const own = ofProject(project, host);
    const counts = own && (own.isPresent || own.finding.level === 'broken');
    const projects = counts ? own : users?.isPresent ? undefined : (ofMainCheckout(project, host) ?? own);
    return [projects, users].filter((wiring) => wiring !== undefined);
  });
}
