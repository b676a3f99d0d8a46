/** The condition `unless_passed`: whether a rule's checks have passed on the files that its trigger would meet. */
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { Files, KeptRun, Place } from '../../engine/workspace/workspace.js';
import { unique } from '../../platform/lists.js';
import { changesOf } from '../checks/changers.js';
import { type CheckIdentity, hasExtras, historyName, identityOf, isFed } from '../checks/identity.js';
import { placeOf } from './branch.js';
import { identityOfNamed } from './named-checks.js';
import type { Occasion } from './occasion.js';
import type { Firing } from './triggers.js';

/** Why a check does not count, and what is said of that. */
const LACKS = {
  unrun: "Run it whole, from the project's root.",
  failed: 'Its last run on them failed.',
  stale: 'They have changed since it passed.',
  disturbed: 'They changed during its last run, or on the same line.',
  unread:
    'The outcome of its last run was not seen: run it in the foreground with no pipe, or join it to what follows with &&.',
  changing: 'This line changes them first: make that change, then run the check.',
};
type Lack = keyof typeof LACKS;

function lackInHistory(wanted: CheckIdentity, files: Files, place: Place): Lack | undefined {
  const runs = files.checks.history(historyName(wanted.key)).runs.filter(({ extras }) => hasExtras(wanted, extras));
  const last = runs.at(-1);
  if (!last) return 'unrun';
  const now = files.listing(place)?.fingerprint;
  const isCurrent = ({ fingerprint, disturbed, atMs }: KeptRun): boolean =>
    fingerprint && now ? fingerprint === now : !disturbed && atMs >= files.checks.editedAtMs();
  const verdict = runs.findLast((run) => run.outcome !== 'unknown' && isCurrent(run));
  if (verdict) return verdict.outcome === 'passed' ? undefined : 'failed';
  if (last.outcome === 'unknown') return 'unread';
  if (last.outcome === 'failed') return 'unrun';
  return last.disturbed ? 'disturbed' : 'stale';
}

function isRunOf(wanted: CheckIdentity, command: SimpleCommand, occasion: Occasion): boolean {
  const { key, extras } = identityOf(command);
  const { shell } = occasion.facts;
  if (key !== wanted.key || !hasExtras(wanted, extras) || !shell || isFed(command, shell.analysis)) return false;
  return command.dir !== undefined && placeOf(occasion, command).path === '.';
}

function lackOf(wanted: CheckIdentity, occasion: Occasion, firing: Firing, files: Files): Lack | undefined {
  const { facts, workspace } = occasion;
  const commands = facts.shell?.analysis.commands ?? [];
  const own = commands.find((one) => one === firing.command);
  const earlier = own ? commands.slice(0, commands.indexOf(own)) : [];
  const start = placeOf(occasion, undefined);
  // In `check && command` the shell enforces the rule.
  const guard = earlier.findLast((one) => own?.requires.includes(one) && isRunOf(wanted, one, occasion));
  const between = guard ? earlier.slice(earlier.indexOf(guard) + 1 + guard.pipedTo.length) : earlier;
  if (between.some((one) => changesOf(one, start, workspace) === 'yes')) return 'changing';
  return guard ? undefined : lackInHistory(wanted, files, placeOf(occasion, own));
}

/** The rule's checks that do not count. A transcript has no files, so nothing can be held against it. */
function lacking(occasion: Occasion, firing: Firing): { text: string; lack: Lack }[] {
  const { files } = occasion.workspace;
  return (firing.rule.unlessPassed ?? []).flatMap((named) => {
    const lack = files && lackOf(identityOfNamed(named), occasion, firing, files);
    return lack ? { text: named.text, lack } : [];
  });
}

export function lacksPass(occasion: Occasion, firing: Firing): boolean {
  return !firing.rule.unlessPassed || lacking(occasion, firing).length > 0;
}

export function howToPass(occasion: Occasion, firing: Firing): string | undefined {
  const checks = lacking(occasion, firing);
  if (checks.length === 0) return undefined;
  const names = checks.map(({ text }) => `"${text}"`).join(' and ');
  const why = unique(checks.map(({ lack }) => LACKS[lack]));
  return [`Run ${names} first: it must pass on the files as they are now.`, ...why].join(' ');
}
