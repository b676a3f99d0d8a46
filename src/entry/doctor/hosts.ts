import { existsSync } from 'node:fs';
import type { Environment, HookSwitch, Setup } from '../../hosts/host.js';
import { HOSTS, nameOf } from '../../hosts/index.js';
import { blockingHooks } from '../../hosts/install/borrowed.js';
import type { Project } from '../../platform/project.js';
import { broken, type Finding, warning } from './finding.js';
import { isOnPath, type Wiring } from './wirings.js';

function switchedOff(subject: string, { setting, file }: HookSwitch): Finding {
  const cause = `${setting} in ${file ?? 'the environment'}`;
  return broken(subject, `runs no hook of orch's, because of ${cause}`, 'Remove that setting.');
}

/** The state of a wiring, and what may keep its host from running it. */
function checkWiring({ host, scope, finding, paths, isPresent }: Wiring, place: Omit<Setup, 'scope'>): Finding[] {
  if (!isPresent) return [finding];
  const [{ subject }, { env }, name] = [finding, place, nameOf(host)];
  const setup = { ...place, scope };
  const off = host.hooksOff?.(setup);
  const findings = off && finding.level === 'ok' ? [] : [finding];
  if (off) findings.push(switchedOff(subject, off));
  const step = host.untrusted?.(setup);
  if (step) findings.push(warning(subject, 'may not run the hooks yet', step));
  if (host.hooks && !isOnPath(name, env))
    findings.push(
      warning(host.title, `"${name}" is not on the PATH`, 'Install it, unless you start it from an editor.'),
    );
  if (paths.length === 0 && !isOnPath('orch', env))
    findings.push(
      warning(subject, 'its wiring looks for "orch" on the PATH, where it is not', 'Install orch globally.'),
    );
  return findings;
}

/** Hooks that were written for one host and block another, whether or not that one is wired. */
function blocked(top: string): Finding[] {
  return HOSTS.flatMap((host) =>
    blockingHooks(top, host).map(({ file, failure }) =>
      broken(
        host.title,
        `would deny every call here: it runs the hooks in ${file}, where ${failure}`,
        'Run "orch init".',
      ),
    ),
  );
}

export function checkHosts(project: Project, wirings: readonly Wiring[], env: Environment, home: string): Finding[] {
  if (wirings.length === 0)
    return [warning('hosts', 'none is wired in this clone, so nothing is recorded', 'Run "orch init".')];
  const place = { top: project.repository?.top ?? project.root, root: project.root, env, home };
  const findings = wirings.flatMap((wiring) => checkWiring(wiring, place));
  // A host that is wired twice is missing from the PATH only once.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values(), ...blocked(place.top)];
}

/** The Node and the hook that a host would start, where a wiring names them. */
export function wiredHook(wirings: readonly Wiring[]): { node: string; hook: string } | undefined {
  const hook = wirings
    .flatMap(({ paths }) => paths)
    .find(({ node, script }) => script.endsWith('hook.cjs') && existsSync(node) && existsSync(script));
  return hook && { node: hook.node, hook: hook.script };
}
