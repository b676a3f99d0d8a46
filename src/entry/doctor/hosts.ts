import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment, Host } from '../../hosts/host.js';
import { HOSTS, nameOf } from '../../hosts/index.js';
import { Plan } from '../../hosts/install/plan.js';
import { readReceipt } from '../../hosts/install/receipt.js';
import { mentionsOrch, wiredPaths } from '../../hosts/install/wiring.js';
import { messageOf } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { broken, type Finding, ok, warning } from './finding.js';

export interface Wired {
  findings: Finding[];
  /** The Node and the hook that a host would start, where its wiring names them. */
  command?: { node: string; hook: string };
}

function isOnPath(program: string, env: Environment): boolean {
  return (env.PATH ?? '')
    .split(delimiter)
    .some((dir) => ['', '.exe', '.cmd'].some((end) => existsSync(join(dir, program + end))));
}

/** Compares a host's files with what `init` would write now. */
function checkHost(project: Project, host: Host, env: Environment, home: string): Wired {
  const { title } = host;
  const name = nameOf(host);
  const rerun = `Run "orch init --host ${name}".`;
  const plan = new Plan(project);
  const expected = readReceipt(project).hosts.includes(name);
  const inUse = host.signs.some((sign) => existsSync(join(plan.top, sign)));
  try {
    host.install(plan);
  } catch (error) {
    return { findings: [(expected ? broken : warning)(title, messageOf(error), `Fix that file. ${rerun}`)] };
  }
  const held = plan
    .intended()
    .map(({ text }) => text)
    .join('\n');
  if (!mentionsOrch(held)) {
    if (expected) return { findings: [broken(title, 'its wiring is gone, so nothing is recorded', rerun)] };
    return { findings: inUse ? [warning(title, 'is used in this repository, but is not wired', rerun)] : [] };
  }
  const paths = wiredPaths(held);
  const moved = paths.flatMap(({ node, script }) => [node, script]).find((path) => !existsSync(path));
  const outdated = plan
    .pending()
    .filter((file) => !file.endsWith('info/exclude'))
    .join(', ');
  const planned = wiredPaths(
    plan
      .intended()
      .map((file) => file.planned)
      .join('\n'),
  );
  const elsewhere = paths.length === planned.length && JSON.stringify(paths) !== JSON.stringify(planned);
  const findings: Finding[] = [];
  if (moved) findings.push(broken(title, `its wiring names ${moved}, which has moved or is gone`, rerun));
  else if (elsewhere) {
    findings.push(warning(title, 'is wired to another Node or another copy of orch than this one', rerun));
  } else if (outdated)
    findings.push(
      (expected ? broken : warning)(title, `its wiring in ${outdated} is incomplete or out of date`, rerun),
    );
  else findings.push(ok(title, 'is wired'));
  const step = host.untrusted?.(plan.top, home);
  if (step) findings.push(warning(title, 'may not run the hooks yet', step));
  if (host.hooks && !isOnPath(name, env))
    findings.push(warning(title, `"${name}" is not on the PATH`, 'Install it, unless you start it from an editor.'));
  if (paths.length === 0 && !isOnPath('orch', env))
    findings.push(warning(title, 'its wiring looks for "orch" on the PATH, where it is not', 'Install orch globally.'));
  const hook = moved ? undefined : paths.find(({ script }) => script.endsWith('hook.cjs'));
  return { findings, command: hook && { node: hook.node, hook: hook.script } };
}

export function checkHosts(project: Project, env: Environment, home: string): Wired {
  const hosts = HOSTS.map((host) => checkHost(project, host, env, home));
  const findings = hosts.flatMap((host) => host.findings);
  return {
    findings:
      findings.length > 0
        ? findings
        : [warning('hosts', 'none is wired in this clone, so nothing is recorded', 'Run "orch init".')],
    command: hosts.find(({ command }) => command)?.command,
  };
}
