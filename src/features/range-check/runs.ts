/** The runs of checks in a range, and which content each was on. */

import { type Form, formOf } from '../../analysis/checks/form.js';
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { CheckFingerprinted } from '../../events/types.js';
import type { CheckRun } from '../../events/values.js';
import { groupBy, lazy } from '../../platform/lists.js';
import { type Call, commandsOf, type Work } from './calls.js';
import type { Contents } from './contents.js';
import { passesBeforeCommit } from './guarded-commit.js';

const MOVES_FILES = /^(stash|checkout|switch|restore|reset|pull|merge|rebase)$/;

export interface Run extends CheckRun {
  form: Form;
  order: number;
  hasFingerprint: boolean;
  /** It ran on the tip's content: by its fingerprint, or with none as far as the recorded edits show. */
  onTip: boolean;
}

/** As in `git stash && npm test; git stash pop`, which is why such a run has no fingerprint. */
function changesFilesAfter(call: Call, check: CheckRun): boolean {
  const commands = commandsOf(call);
  const own = recogniseChecks(commands).find(({ command }) => command === check.command);
  const at = own ? commands.indexOf(own.run) : -1;
  const later = commands.slice(at + 1 + (commands[at]?.pipedTo.length ?? 0));
  return later.some((command) => command.effect === 'write' || MOVES_FILES.test(gitStep(command)?.verb ?? ''));
}

function checksOf({ result, fingerprints }: Call): CheckRun[] {
  const read = (result?.checks ?? []).map((check): CheckRun => {
    // Release 1 recorded a check that could not start as failed.
    const couldNotStart = result?.stumble && check.outcome === 'failed' && !check.failed && !check.failing;
    return couldNotStart ? { ...check, outcome: 'unknown' } : check;
  });
  // A command that only a rule's `unless_passed` makes a check has no other record.
  const named = fingerprints.filter(({ command }) => !read.some((check) => check.command === command));
  return [...read, ...named.map(({ command, dir, outcome }): CheckRun => ({ kind: 'test', command, dir, outcome }))];
}

/** Oldest first. */
export function runsOf({ calls, edits }: Work, contents: Contents): Run[] {
  const { fingerprint } = contents;
  const kept = edits.filter(({ path }) => contents.isChanged(path));
  const isOfTip = (run: CheckFingerprinted): boolean => [run.fingerprint, run.before].includes(fingerprint);
  const lastOnOther = calls.findLast(({ fingerprints }) => fingerprint && !fingerprints.every(isOfTip));
  const lastChange = Math.max(kept.at(-1)?.call.order ?? -1, lastOnOther?.order ?? -1);
  const isAsLeft = lazy(() => {
    const left = [...new Map(kept.map(({ path, after }) => [path, after]))].filter(([, after]) => after);
    const hashes = contents.hashesAtTip(left.map(([path]) => path));
    return left.every(([path, after]) => after === hashes.get(path));
  });
  const forms = new Map<string, Form>();
  return calls.flatMap((call) =>
    [...checksOf(call), ...passesBeforeCommit(call, contents)].map((check, at, all): Run => {
      const form = forms.get(check.command) ?? formOf(check.command);
      forms.set(check.command, form);
      const isSame = ({ command, dir }: Pick<CheckRun, 'command' | 'dir'>): boolean =>
        command === check.command && dir === check.dir;
      const bound = fingerprint && call.fingerprints.find((one) => isSame(one) && one.outcome === check.outcome);
      const onTip = bound ? isOfTip(bound) : call.order >= lastChange && !changesFilesAfter(call, check) && isAsLeft();
      return { ...check, form, order: call.order + at / all.length, hasFingerprint: !!bound, onTip };
    }),
  );
}

/** The latest of each check's runs, oldest first. Runs on the tip and runs on other content count apart. */
export function latestOf(runs: readonly Run[]): Run[] {
  const groups = groupBy(runs, ({ kind, dir, command, onTip }) => JSON.stringify([kind, dir, command, onTip]));
  return [...groups.values()].flatMap((group) => group.slice(-1)).sort((a, b) => a.order - b.order);
}
