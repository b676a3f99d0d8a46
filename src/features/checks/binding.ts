/** Binds each check's outcome to the files that it ran on: in the ledger for readers, and in local state for rules. */
import { readOutcomes } from '../../analysis/checks/outcome.js';
import type { Check } from '../../analysis/checks/types.js';
import { isEnvFile } from '../../analysis/secrets/env-files.js';
import { storedPaths } from '../../engine/describe.js';
import type { CallStep, Outcome } from '../../engine/middleware.js';
import { isSettled } from '../../engine/session.js';
import type { CheckHistory, KeptRun, Place } from '../../engine/workspace/workspace.js';
import type { Draft } from '../../events/types.js';
import { type RanOn, ranOn } from './content.js';
import { historyName, identityOf, isFed } from './identity.js';
import { MAX_CHECKS, shellResultOf, storedCommand } from './reading.js';

const MAX_KEPT_RUNS = 50;
const MAX_KEPT_PATHS = 1000;

type AnyCall = CallStep<'pre'> | CallStep<'post'>;

const callKey = ({ signal }: AnyCall): string => `${signal.session} ${signal.call.id}`;

/** The checks that run in a known folder of this project, each with that folder. */
function placed({ facts: { shell }, workspace }: AnyCall, checks: readonly Check[]): [Check, Place][] {
  return checks.slice(0, MAX_CHECKS).flatMap((check): [Check, Place][] => {
    const place = shell && check.run.dir !== undefined && workspace.locate(check.run.dir, shell.start.absolute);
    return place && place.path !== undefined ? [[check, place]] : [];
  });
}

/** Notes the files before a line with checks runs. */
export function noteStart(step: CallStep<'pre'>, checks: readonly Check[]): Outcome | undefined {
  const { files } = step.workspace;
  const [, place] = placed(step, checks)[0] ?? [];
  const listing = place && files?.listing(place);
  return listing && { effect: () => files?.checks.noteStart(callKey(step), { atMs: step.nowMs, listing }) };
}

function addRun(history: CheckHistory, run: KeptRun, { content, began, wrote }: RanOn): void {
  const fingerprint = content === 'disturbed' ? undefined : content?.fingerprint;
  // The outcome also holds for the files that it began with, unless a pass may be owed to an edit made meanwhile.
  const holdsForStart = began && began !== content && (content !== 'disturbed' || run.outcome === 'failed');
  if (holdsForStart) history.runs.push({ ...run, fingerprint: began.fingerprint });
  history.runs.push(content === 'disturbed' ? { ...run, disturbed: true } : { ...run, fingerprint });
  history.runs = history.runs.slice(-MAX_KEPT_RUNS);
  if (wrote.length > 0) history.wrote = wrote.slice(0, MAX_KEPT_PATHS);
}

/** Binds `checks`. `all` are the checks of the whole line, among which its output is shared. */
export function bindOutcomes(
  step: CallStep<'post'>,
  checks: readonly Check[],
  all: readonly Check[] = checks,
): Outcome | undefined {
  const { signal, facts, workspace, settings, nowMs: atMs } = step;
  const { agent, call, result } = signal;
  const [{ shell }, { files }] = [facts, workspace];
  if (checks.length === 0 || !shell || !files || result.status === 'rejected') return undefined;
  const isRepeat =
    isSettled(step.session, agent, call.id) && !step.events.some(({ type }) => type === 'tool.completed');
  if (isRepeat) return undefined;

  const results = readOutcomes(all, shellResultOf(result));
  const start = files.checks.startOf(callKey(step));
  const events: Draft[] = [];
  const changes: [string, (history: CheckHistory) => void][] = [];
  for (const [check, place] of placed(step, checks).filter(([{ run }]) => !isFed(run, shell.analysis))) {
    const outcome = results[all.indexOf(check)]?.outcome ?? 'unknown';
    const { key, extras } = identityOf(check.run);
    const name = historyName(key, place.path);
    const { wrote } = files.checks.history(name);
    const ran = ranOn(check.run, { shell, workspace, files, start, after: files.listing(place), wrote });
    changes.push([name, (history) => addRun(history, { outcome, atMs, extras }, ran)]);
    const { content, began } = ran;
    // With the rest known from a commit, a short secret could be guessed from the fingerprint.
    if (outcome === 'unknown' || typeof content !== 'object' || content.unstaged.some(isEnvFile)) continue;
    events.push({
      type: 'check.fingerprinted',
      agent,
      callId: call.id,
      command: storedCommand(check.command, settings),
      dir: storedPaths([place])[0],
      outcome,
      fingerprint: content.fingerprint,
      before: began === content || began?.unstaged.some(isEnvFile) ? undefined : began?.fingerprint,
    });
  }
  const effect = (): void => {
    for (const [name, change] of changes) files.checks.remember(name, change);
    files.checks.noteStart(callKey(step), undefined);
  };
  return { events, effect };
}
