/** Judges a range twice where this clone knows more than its commits do, so that it never differs from CI in silence. */
import { isDecision, type LedgerEvent, type SessionEvent } from '../../events/types.js';
import { InputError } from '../../platform/errors.js';
import { isAnyUncommitted } from '../../platform/git-changes.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { listed } from '../../platform/text.js';
import { read } from '../../store/index.js';
import { workOf } from './calls.js';
import { judgeChecks } from './checks.js';
import { Contents } from './contents.js';
import { COMMIT_RECORD, type Finding } from './finding.js';
import { judgeLedger, notePurges } from './ledger.js';
import { localEvents } from './local-events.js';
import { judgeRules } from './rules.js';
import { runsOf } from './runs.js';
import { judgeScope } from './scope.js';
import type { Target } from './target.js';

export interface Judged {
  findings: Finding[];
  /** The tool calls that it went by. */
  calls: number;
}

function judge(events: readonly LedgerEvent[], contents: Contents, ofLedger: readonly Finding[]): Judged {
  const distinct = [...new Map(events.map((event) => [event.id, event])).values()];
  const work = workOf(distinct.filter((event): event is SessionEvent => !isDecision(event)));
  const runs = runsOf(work, contents);
  const findings = [
    ...ofLedger,
    ...notePurges(distinct.filter(isDecision)),
    ...judgeScope(work, contents),
    ...judgeRules(work, runs, contents),
    ...judgeChecks(work, runs, contents),
  ];
  return { findings, calls: work.calls.length };
}

/** Whether a finding is one that `other` lacks. */
function notIn(other: Judged): (finding: Finding) => boolean {
  const keyOf = ({ kind, subject }: Finding): string => `${kind} ${subject}`;
  const keys = new Set(other.findings.filter(({ isWarning }) => !isWarning).map(keyOf));
  return (finding) => !finding.isWarning && !keys.has(keyOf(finding));
}

/** The verdict on the commits, with what this clone's other events add to it or would clear. */
function ofCommits(inCommits: Judged, inClone: Judged, { dirty, isCheckedOut }: Target): Judged {
  const [isCleared, isNew] = [notIn(inClone), notIn(inCommits)];
  const isOfChecks = ({ kind }: Finding): boolean => kind.startsWith('check-');
  const added = inClone.findings.filter(isNew);
  const onBranch = isCheckedOut ? '' : 'on that branch, ';
  const commit = `This clone has what clears it, but the commits do not: ${onBranch}run ${COMMIT_RECORD}.`;
  // A check that has since failed is no longer merely stale, and committing that would clear nothing.
  const kept = inCommits.findings.map((finding) =>
    isCleared(finding) && !(isOfChecks(finding) && added.some(isOfChecks)) ? { ...finding, fix: commit } : finding,
  );
  const unshared = added.map((finding) => ({
    ...finding,
    message: `${finding.message} The commits lack the record of this, so CI does not see it.`,
    // While files are uncommitted, the newest events may be about those.
    isWarning: dirty.length > 0 && finding.kind !== 'ledger',
  }));
  return { findings: [...kept, ...unshared], calls: inClone.calls };
}

/** The verdict on the work tree, with what CI would find if the commits were pushed without the rest. */
function ofWork(inCommits: Judged, inClone: Judged): Judged {
  const unpushable = inCommits.findings.filter(notIn(inClone)).map((finding) => ({
    ...finding,
    message: `In the commits alone, as CI sees them: ${finding.message}`,
    fix: `Commit the rest of the work, then run ${COMMIT_RECORD}.`,
    isWarning: true,
  }));
  return { ...inClone, findings: [...inClone.findings, ...unpushable] };
}

/** A fingerprint takes in uncommitted files, so a run in this work tree as it is could not clear a finding. */
function namingDirty({ findings, calls }: Judged, { dirty }: Target): Judged {
  const note = ` Uncommitted here: ${listed(dirty, 3)}.`;
  const needsClean = ({ fix }: Finding): boolean => dirty.length > 0 && !!fix?.includes('with nothing uncommitted');
  return { calls, findings: findings.map((one) => (needsClean(one) ? { ...one, fix: one.fix + note } : one)) };
}

export function judgeTarget(project: Project, target: Target): Judged {
  const { range, withWork, isCheckedOut } = target;
  const isPrivate = isLocalOnly(project);
  const local = localEvents(project, target);
  if (!range || isPrivate)
    return judge(local, new Contents(project, range, withWork), judgeLedger(project, undefined, true));

  const committed = [...read(project, { range })];
  const atHead = new Contents(project, range, false);
  const ofLedger = judgeLedger(project, range, false);
  const knowsMore = withWork || local.length > 0 || (isCheckedOut && isAnyUncommitted(project.root, [ORCHESTRATION]));
  if (!knowsMore) return namingDirty(judge(committed, atHead, ofLedger), target);
  const inClone = judge(
    [...committed, ...local],
    withWork ? new Contents(project, range, true) : atHead,
    isCheckedOut ? judgeLedger(project, range, true) : ofLedger,
  );
  if (!withWork) return namingDirty(ofCommits(judge(committed, atHead, ofLedger), inClone, target), target);
  try {
    return ofWork(judge(committed, atHead, ofLedger), inClone);
  } catch (error) {
    // The commits have a broken file of rules or intents, which the work tree has fixed.
    if (error instanceof InputError) return inClone;
    throw error;
  }
}
