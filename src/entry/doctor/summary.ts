/** The little of `doctor` that `status` shows. */
import type { Environment, Scope } from '../../hosts/host.js';
import { nameOf } from '../../hosts/index.js';
import { workTreeAdvice } from '../../hosts/work-tree-advice.js';
import type { Project } from '../../platform/project.js';
import { isOnPath, wiringsOf } from './wirings.js';

export interface WiringSummary {
  state: 'wired' | 'unwired' | 'broken';
  hosts: { host: string; scope: Scope }[];
  /** Each is one line, and says what to do. */
  problems: string[];
}

export function summariseWiring(project: Project, cwd: string, env: Environment, home: string): WiringSummary {
  const wirings = wiringsOf(project, env, home);
  // The team's wiring does nothing on a machine without the command.
  const present = wirings.filter(({ isPresent, paths }) => isPresent && (paths.length > 0 || isOnPath('orch', env)));
  const faults = wirings.map(({ finding }) => finding).filter(({ level }) => level !== 'ok');
  const isBroken = faults.some(({ level }) => level === 'broken');
  const problems = [
    ...faults.map(({ subject, message, fix }) => `${subject}: ${message}. ${fix}`),
    ...workTreeAdvice(project, cwd).map(({ message, fix }) => `${message}. ${fix}`),
  ];
  if (present.length === 0 && faults.length === 0) problems.unshift('No host is wired. Run "orch init".');
  return {
    state: isBroken ? 'broken' : present.length > 0 ? 'wired' : 'unwired',
    hosts: present.map(({ host, scope }) => ({ host: nameOf(host), scope })),
    problems,
  };
}
