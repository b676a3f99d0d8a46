/** Whether hooks really ran, and what answered them. */
import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../hosts/host.js';
import { hostNamed, nameOf } from '../../hosts/index.js';
import type { LastRun } from '../../hosts/last-run.js';
import { statOf } from '../../platform/files.js';
import { ancestors } from '../../platform/repository.js';
import { ago } from '../../platform/text.js';
import { type Finding, ok, warning } from './finding.js';
import { isOnPath, type Wiring } from './wirings.js';

const ROUTES = { server: "the session's server", node: 'a new Node process' };

export function describeRun({ host, at, route }: LastRun): string {
  return `last ran ${ago(at)} in ${hostNamed(host)?.title ?? host}, answered by ${ROUTES[route]}`;
}

/** Whether a server could make its private folder at `dir`. */
function canOwn(dir: string): boolean {
  const nearest = [...ancestors(dir)].find((one) => existsSync(one)) ?? dir;
  try {
    accessSync(nearest, constants.W_OK);
  } catch {
    return false;
  }
  const stats = statOf(nearest);
  return stats?.isDirectory() === true && (nearest !== dir || stats.uid === process.getuid?.());
}

function whyNode(wirings: readonly Wiring[], env: Environment, home: string): [cause: string, fix: string] {
  const slow = wirings.find((wiring) => wiring.slow);
  const run = join(home, '.cache', 'orch', 'run');
  if (slow?.slow) return [slow.slow, slow.finding.fix ?? 'It works as it is, only more slowly.'];
  if (wirings.some(({ finding }) => finding.level === 'broken')) return ['its wiring is broken', 'Fix that first.'];
  if (!canOwn(run)) return [`the server cannot use ${run}`, 'Make that a folder of your own that you can write to.'];
  if (!isOnPath('mkfifo', env)) return ['the server needs "mkfifo", which is not on the PATH', 'Install coreutils.'];
  return [
    'no server answered; it was still starting, was not allowed to start, had ended, or is from before an upgrade',
    'Restart the agent, and see that its list of MCP servers shows orch as connected.',
  ];
}

export function checkRuns(
  runs: readonly LastRun[],
  wirings: readonly Wiring[],
  env: Environment,
  home: string,
): Finding[] {
  const hooked = wirings.filter(({ host, isPresent }) => isPresent && host.hooks);
  if (hooked.length === 0) return [];
  if (runs.length === 0)
    return [warning('hooks', 'none has run in this work tree yet', 'Start your agent here, or restart it.')];
  return runs.map((run) => {
    const own = hooked.filter(({ host }) => nameOf(host) === run.host);
    // Windows has no other route.
    if (run.route === 'server' || own.length === 0 || process.platform === 'win32')
      return ok('hooks', describeRun(run));
    const [cause, fix] = whyNode(own, env, home);
    return warning('hooks', `${describeRun(run)}: ${cause}`, fix);
  });
}
