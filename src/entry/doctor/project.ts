import { accessSync, constants, existsSync } from 'node:fs';
import { explainBroken, loadConfig } from '../../engine/config-file.js';
import { faultLog, readFaults } from '../../engine/faults.js';
import { isDisabledHere, loadSettings } from '../../engine/settings/settings.js';
import { findIntent, isOpen, openIntents } from '../../features/intents/intent.js';
import { loadIntents } from '../../features/intents/load.js';
import { RULES_FILES } from '../../features/rules/load.js';
import { parseTime } from '../../platform/arguments.js';
import type { Project } from '../../platform/project.js';
import { plural } from '../../platform/text.js';
import { PACK_AFTER, packable, verify } from '../../store/index.js';
import { broken, type Finding, ok, warning } from './finding.js';
import { checkRegistry } from './registry.js';

const SHOWN = 5;
const PACK_DUE_SEGMENTS = 200;

export function checkConfig(project: Project): Finding[] {
  const { settings } = loadSettings(project);
  const { intents, error: intentsError } = loadIntents(project);
  const chosen = findIntent(intents, intents.defaultId);
  const findings = [
    ...checkRegistry(project),
    intentsError
      ? broken('intents', intentsError, 'Fix the file, then run "orch intent list".')
      : ok('intents', `${openIntents(intents).length} open of ${intents.all.length}`),
  ];
  for (const file of RULES_FILES) {
    const { value, error: cause, missing } = loadConfig(project, file);
    if (cause)
      findings.push(
        broken('rules', explainBroken(file, { value, error: cause }), 'Fix the file, then run "orch rules".'),
      );
    else if (!missing) findings.push(ok('rules', `${file.name} has ${plural(value?.length ?? 0, 'rule')}`));
  }
  if (intents.defaultId && !(chosen && isOpen(chosen)) && openIntents(intents).length > 0) {
    findings.push(
      warning('intents', `the default, ${intents.defaultId}, is not an open intent`, 'Run "orch intent select ID".'),
    );
  }
  if (isDisabledHere(project)) findings.push(warning('switch', 'orch is off in this clone', 'Run "orch enable".'));
  if (settings?.enabled !== false) return findings;
  const off = settings.overridden?.includes('enabled')
    ? warning('switch', 'orch is off for you', 'Take "enabled" out of hook_registry.local.json.')
    : warning('switch', 'orch is off for everyone', 'Run "orch enable --shared".');
  findings.push(off);
  return findings;
}

function isReadOnly(dir: string): boolean {
  try {
    accessSync(dir, constants.W_OK);
    return false;
  } catch {
    return existsSync(dir);
  }
}

export function checkLedger(project: Project): Finding[] {
  const { events, problems } = verify(project);
  // A gap is usual, since a session's events stay with their branches.
  const listed = problems.listed.filter(({ kind }) => kind !== 'gap');
  const findings = listed
    .toSorted((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'))
    .slice(0, SHOWN)
    .map(({ severity, file, line, message, fix }) =>
      (severity === 'finding' ? broken : warning)('ledger', `${file}${line ? `:${line}` : ''}: ${message}`, fix),
    );
  if (listed.length > SHOWN) findings.push(warning('ledger', 'has more problems', 'Run "orch verify".'));
  for (const dir of [project.dir, project.trace, project.local].filter(isReadOnly)) {
    findings.push(broken('ledger', `${dir} cannot be written to`, 'Give your user write access to it.'));
  }
  return findings.length > 0 ? findings : [ok('ledger', `${plural(events, 'event')}, all sound`)];
}

export function checkPacking(project: Project): Finding[] {
  const old = packable(project, parseTime(PACK_AFTER, 'start')).length;
  const message = `${plural(old, 'committed segment')} are over a week old, and slow git down`;
  return old < PACK_DUE_SEGMENTS ? [] : [warning('ledger', message, 'Run "orch pack", and commit.')];
}

/** A past fault is a warning: if its cause still stands, another check finds it. */
export function checkFaults(project: Project): Finding[] {
  const latest = [...new Map(readFaults(project).map((fault) => [fault.message, fault])).values()].slice(-SHOWN);
  const fix = `If that is dealt with, delete ${faultLog(project)}`;
  return latest.length > 0
    ? latest.map(({ at, message }) => warning('fault log', `${at}: ${message}`, fix))
    : [ok('fault log', 'is empty')];
}
