/** Whether git commits what it should, and nothing else. */
import { type GitPlace, type IgnoreRule, ignores, isSparse, placeOf } from '../../hosts/install/git-view.js';
import { sparseObstacle } from '../../hosts/install/obstacles.js';
import { Plan } from '../../hosts/install/plan.js';
import { InputError } from '../../platform/errors.js';
import { git, gitLines, isTracked } from '../../platform/git.js';
import { groupBy } from '../../platform/lists.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { isCheckedOut, ORCHESTRATION, type Project } from '../../platform/project.js';
import { listed } from '../../platform/text.js';
import { TRACE_PATH, VIEW } from '../../store/index.js';
import { ignoredKinds, isDeliberate, isIgnoredWhole } from '../cli/git-rules.js';
import { scaffold } from '../cli/scaffold.js';
import { type Finding, warning } from './finding.js';

const RUN_INIT = 'Run "orch init".';
const SHOWN = 6;

/** What `init` would add to the folder, as in a project that an earlier release set up. */
function lackingFiles(project: Project): string[] {
  const plan = new Plan(project);
  try {
    scaffold(plan, false);
  } catch (error) {
    // The checks of the settings and the ledger report it.
    if (error instanceof InputError) return [];
    throw error;
  }
  return plan
    .pending()
    .filter(({ isGenerated }) => !isGenerated)
    .map(({ file }) => file);
}

function fixFor(project: Project, rule: IgnoreRule): string {
  if (!isIgnoredWhole(project)) return isDeliberate(rule) ? 'Remove that rule, unless it is meant.' : RUN_INIT;
  const line = `!/${project.prefix}${ORCHESTRATION}/`;
  return `Add the line "${line}" to the end of the repository's .gitignore, or run "orch init --local" if that is meant.`;
}

/** One finding for each rule. */
function ignoredByRule(project: Project): Finding[] {
  const byRule = groupBy([...ignoredKinds(project)], ([, { source, line }]) => `${source}:${line}`);
  return [...byRule].flatMap(([where, matched]) => {
    const [rule, kinds] = [matched[0]?.[1], matched.map(([kind]) => kind)];
    if (!rule) return [];
    const what = isIgnoredWhole(project) ? ORCHESTRATION : listed(kinds, 3);
    const message = `git ignores ${what}, by "${rule.pattern}" in ${where}, so that is never committed`;
    return [warning('ledger', message, fixFor(project, rule))];
  });
}

/** Git refuses to add a new file outside the folders of a sparse checkout. */
function outsideSparseCheckout(project: Project): Finding[] {
  const place = placeOf(project, project.dir);
  if (!place || !isSparse(place.top)) return [];
  const isOn = (setting: string): boolean => git(place.top, ['config', '--bool', setting])?.trim() === 'true';
  if (!isOn('core.sparseCheckout') || !isOn('core.sparseCheckoutCone')) return [];
  if (gitLines(place.top, ['sparse-checkout', 'list']).some((dir) => `${place.name}/`.startsWith(`${dir}/`))) return [];
  const message = `${place.name} is outside this sparse checkout, so git will not add it`;
  return [warning('ledger', message, sparseObstacle(place.name).fix)];
}

function trackedView({ root }: Project): Finding[] {
  const view = `${TRACE_PATH}/${VIEW}`;
  if (!isTracked(root, view)) return [];
  return [warning('ledger', `git tracks the generated ${VIEW}`, `Run "git rm --cached ${view}".`)];
}

function whileLocal({ root }: Project): Finding[] {
  if (isTracked(root, ORCHESTRATION)) {
    const message = `git now tracks ${ORCHESTRATION}, but this clone keeps its events local`;
    return [warning('ledger', message, 'Run "orch init --shared".')];
  }
  const isSeen = gitLines(root, ['ls-files', '-o', '--exclude-standard', '--', ORCHESTRATION]).length > 0;
  return isSeen ? [warning('ledger', `git sees ${ORCHESTRATION}, which is to be local`, RUN_INIT)] : [];
}

/** `local` are the hosts' files that hold this machine's paths. */
export function checkGit(project: Project, local: readonly GitPlace[]): Finding[] {
  if (!project.repository || !isCheckedOut(project)) return [];
  const findings = isLocalOnly(project)
    ? whileLocal(project)
    : [...ignoredByRule(project), ...outsideSparseCheckout(project), ...trackedView(project)];
  const lacking = listed(lackingFiles(project), SHOWN);
  if (lacking) findings.push(warning('set-up', `this release adds or extends ${lacking}`, RUN_INIT));
  const seen = local.filter((place) => !ignores(place)).map(({ name }) => name);
  if (seen.length > 0)
    findings.push(warning('set-up', `git would add ${listed(seen, SHOWN)}, meant for this machine alone`, RUN_INIT));
  return findings;
}
