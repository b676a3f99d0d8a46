/** Whether the project's own middleware runs. Only a module that is approved is loaded. */
import { DEFAULTS, loadSettings } from '../../engine/settings/settings.js';
import { enabledModules } from '../../features/custom/declared.js';
import { experienceOf, isResting, REST_MINUTES } from '../../features/custom/experience.js';
import { runModule, TOO_SLOW } from '../../features/custom/run.js';
import { type Standing, standingOf } from '../../features/custom/standing.js';
import type { Project } from '../../platform/project.js';
import { broken, type Finding, ok, warning } from './finding.js';

const SUBJECT = 'middleware';
const FIX = 'Fix it, then run "orch trust".';
const READ = 'Read the files that "orch trust --list" names, then run "orch trust".';

function checkModule(project: Project, { name, status, sources, approval, problem }: Standing): Finding {
  if (problem) return broken(SUBJECT, `"${name}" cannot be used: ${problem}`, FIX);
  if (status !== 'trusted' || !approval) {
    const why = status === 'changed' ? 'has changed since it was approved' : 'is not approved in this clone';
    return warning(SUBJECT, `"${name}" ${why}, so it does not run`, READ);
  }
  if (isResting(experienceOf(project, approval))) {
    return broken(SUBJECT, `"${name}" is skipped for ${REST_MINUTES} minutes: ${TOO_SLOW}`, FIX);
  }
  const run = runModule(project, sources);
  if (run.kind === 'answered') return ok(SUBJECT, `"${name}" is approved, and loads`);
  return broken(SUBJECT, `"${name}" does not load: ${run.kind === 'hung' ? TOO_SLOW : run.cause}`, FIX);
}

export function checkModules(project: Project): Finding[] {
  const modules = enabledModules(loadSettings(project).settings ?? DEFAULTS);
  return modules.map((declared) => checkModule(project, standingOf(project, declared)));
}
