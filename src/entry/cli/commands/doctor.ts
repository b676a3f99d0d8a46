import { homedir } from 'node:os';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { lastRuns } from '../../../hosts/last-run.js';
import { workTreeAdvice } from '../../../hosts/work-tree-advice.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { oneLine } from '../../../platform/text.js';
import { warning } from '../../doctor/finding.js';
import { tryHook } from '../../doctor/hook-trial.js';
import { checkHosts, wiredHook } from '../../doctor/hosts.js';
import { checkLessons } from '../../doctor/lessons.js';
import { checkModules } from '../../doctor/modules.js';
import { checkNeighbours } from '../../doctor/neighbours.js';
import { checkPatterns } from '../../doctor/patterns.js';
import { checkConfig, checkFaults, checkLedger, checkPacking } from '../../doctor/project.js';
import { checkRuns } from '../../doctor/runs.js';
import { wiringsOf } from '../../doctor/wirings.js';
import { here } from '../here.js';

const COLOURS = { ok: 'green', warning: 'yellow', broken: 'red' } as const;

function doctor({ json }: JsonFlag): void {
  const project = here();
  const runs = lastRuns(project);
  const findings = working('Checking', () => {
    const [env, home] = [process.env, homedir()];
    const wirings = wiringsOf(project, env, home);
    return [
      ...checkHosts(project, wirings, env, home),
      ...workTreeAdvice(project, process.cwd()).map(({ message, fix }) => warning('work tree', message, fix)),
      ...checkRuns(runs, wirings, env, home),
      tryHook(wiredHook(wirings)),
      ...checkConfig(project),
      ...checkModules(project),
      ...checkPatterns(project),
      ...checkLessons(project),
      ...checkLedger(project),
      ...checkPacking(project),
      ...checkNeighbours(project),
      ...checkFaults(project),
    ];
  });
  const sound = findings.every(({ level }) => level !== 'broken');
  if (!sound) process.exitCode = 1;
  if (json) printJson({ ok: sound, findings, lastRuns: runs });
  else {
    for (const { level, subject, message, fix } of findings) {
      print(`${paint(COLOURS[level], level.padEnd(7))}  ${paint('bold', subject)}: ${oneLine(message)}`);
      if (fix) print(`${' '.repeat(9)}${paint('dim', oneLine(fix))}`);
    }
  }
}

function register(program: Command): void {
  program
    .command('doctor')
    .description(
      'check the wiring, the hook, the config, the ledger, other tools and the fault log; exit 1 if any is broken',
    )
    .option(...JSON_FLAG)
    .action(doctor);
}

export const doctorCommand: Subcommand = { job: 'setup', examples: ['orch doctor'], register };
