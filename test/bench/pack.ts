import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sumOf } from '../../src/platform/lists.js';
import { TEAM_FILES, teamLedger } from './ledgers.js';
import { BenchProject } from './project.js';
import { inTurn, ratioOf, type Table } from './row.js';

/** The files that git tracks of a project's ledger, and their size. */
function footprint(project: BenchProject): { files: number; megabytes: number } {
  const paths = project.shell('git ls-files .orchestration/agent_trace').stdout.trim().split('\n');
  return { files: paths.length, megabytes: sumOf(paths, (path) => statSync(join(project.root, path)).size) / 1e6 };
}

function addSources(project: BenchProject): BenchProject {
  project.shell(`for n in $(seq ${TEAM_FILES}); do mkdir -p lib/m$((n % 50)); echo $n > lib/m$((n % 50))/f$n.ts; done`);
  project.commit();
  return project;
}

function packTeam(title: string, eventsASegment: number, rounds: number): Table {
  const project = addSources(teamLedger(eventsASegment).project);
  const alone = addSources(new BenchProject());
  alone.shell('rm -rf .orchestration');
  alone.commit();
  const digest = () => JSON.parse(project.orch('replay', '--json').stdout).digest;
  const expected = digest();
  const status = () => {
    const commands = [project, alone].map((one) => () => one.shell('git status').ms);
    // Git looks into files that are as new as its index.
    project.shell('sleep 1.1');
    for (const warmUp of commands) warmUp();
    const pairs = Array.from({ length: rounds }, (_, n) => inTurn(n, commands));
    return ratioOf(...[0, 1].map((at) => pairs.map((pair) => pair[at])));
  };
  const measure = (name: string, targets: number[] = []) => {
    const { files, megabytes } = footprint(project);
    return [
      { name: `${name}: files`, value: files, target: targets[0] },
      { name: `${name}: MB`, value: megabytes, target: targets[1] },
      { name: `${name}: git status, in times the repository alone`, ...status(), target: targets[2] },
    ];
  };
  const pack = (...flags: string[]) => {
    project.orch('pack', ...flags);
    project.commit();
    if (digest() !== expected) throw new Error('packing changed the digest');
  };
  const rows = measure('Unpacked');
  pack();
  rows.push(...measure('After "orch pack"', [400, 25, 1.3]));
  pack('--before', 'now');
  rows.push(...measure('After "orch pack --before now"', [400, 25, 1.3]));
  return { title, digits: 2, rows };
}

/** A team's ledger after three months. Release 1 wrote about eight segments for three commits. */
export function benchPack(rounds: number): Table[] {
  return [
    packTeam("A team's ledger, at one segment a commit", Math.round((40 * 8) / 3), rounds),
    packTeam('The same events, as release 1 stored them', 40, rounds),
  ];
}
