/** Tries the project's patterns and globs on text that makes a careless one slow. */

import { globTitle, namedBy } from '../../analysis/scope/match.js';
import { patternTitle, TEXT_LIMIT_MS } from '../../analysis/secrets/project-patterns.js';
import { loadConfig } from '../../engine/config-file.js';
import { LOCAL_REGISTRY_FILE } from '../../engine/settings/local-registry.js';
import { loadSettings, REGISTRY_FILE } from '../../engine/settings/settings.js';
import { openIntents } from '../../features/intents/intent.js';
import { loadIntents } from '../../features/intents/load.js';
import { unique } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { TimeBudget } from '../../platform/time-budget.js';
import { type Finding, warning } from './finding.js';

const SHOWN = 5;
const PROBING_MS = 1500;
const PROBE_CHARS = 120;
const USUAL_RUNS = ['a', 'A', '0', ' ', 'a ', 'a.', 'a-', 'a/'];
const MAX_OWN_RUNS = 12;

/** Long runs of usual characters and of the pattern's own, after its literal start, that end where no match can. */
function probesFor(pattern: string): string[] {
  const start = /^[!^]?(?:\\b)?([\w/:=@ -]*)/.exec(pattern)?.[1] ?? '';
  const own = unique(pattern.slice(start.length).match(/[\p{L}\p{N}_]/gu) ?? []).slice(0, MAX_OWN_RUNS);
  return unique([...USUAL_RUNS, ...own]).map((run) => `${start}${''.padEnd(PROBE_CHARS, run)}\u0001`);
}

function slowPatterns(project: Project): Finding[] {
  const budget = new TimeBudget(PROBING_MS);
  const shared = loadConfig(project, REGISTRY_FILE).value?.privacy?.patterns?.length ?? 0;
  return (loadSettings(project).settings?.privacy.patterns ?? []).flatMap((source, index) => {
    const [file, place] = index < shared ? [REGISTRY_FILE, index] : [LOCAL_REGISTRY_FILE, index - shared];
    const [pattern, probes] = [new RegExp(source), probesFor(source)];
    if (budget.isSpent || budget.run(TEXT_LIMIT_MS, () => probes.map((probe) => pattern.test(probe)))) return [];
    return warning(
      'patterns',
      `${patternTitle(source, place)} is too slow on some text, which is then masked whole`,
      `Rewrite it in ${file.name} so that no repeat holds another: [\\w.-]+ rather than (\\w+[.-]?)+`,
    );
  });
}

function slowGlobs(project: Project): Finding[] {
  const budget = new TimeBudget(PROBING_MS);
  return openIntents(loadIntents(project).intents).flatMap((intent) =>
    intent.scope.flatMap((glob) =>
      budget.isSpent || namedBy(glob, probesFor(glob), budget)
        ? []
        : warning(
            'patterns',
            `${globTitle(intent, glob)} is too slow on some paths, and then matches nothing`,
            'Give it fewer wildcards in active_intents.yaml.',
          ),
    ),
  );
}

/** One that only real text makes slow is named by the fault log, once a hook has had to stop it. */
export function checkPatterns(project: Project): Finding[] {
  return [...slowPatterns(project).slice(0, SHOWN), ...slowGlobs(project).slice(0, SHOWN)];
}
