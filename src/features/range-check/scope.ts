/** The kind `scope`. Scopes are the tip's, whatever an intent's status, so a reviewer sees one widened in the diff. */
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import { owns } from '../../analysis/scope/match.js';
import type { ScopeExceeded, SessionEvent } from '../../events/types.js';
import { groupBy } from '../../platform/lists.js';
import { addedFiles, withAdded, withinLimits } from '../intents/added/read.js';
import { ADDED_FOLDER, fileOf, findIntent, type Intent, type Intents, NO_INTENTS } from '../intents/intent.js';
import { INTENTS_FILE } from '../intents/load.js';
import { commandsOf, type Edit, standing, type Work } from './calls.js';
import type { Contents } from './contents.js';
import { type Finding, quoted } from './finding.js';

const WRITES_NO_CODE = /^(git|gh|glab|orch|mkdir|sleep)$/;

const isTurnStart = ({ type, agent }: SessionEvent): boolean => type === 'turn.started' && !agent;

/** A command of the scan's turn that may have written anything. With none, the change is someone else's. */
function suspectOf(scan: ScopeExceeded, { events, calls }: Work): string | undefined {
  const isEarlier = ({ session, seq }: SessionEvent): boolean => session === scan.session && seq < scan.seq;
  const start = events.findLast((event) => isEarlier(event) && isTurnStart(event))?.seq ?? 0;
  // An interrupted command has no result.
  const ran = calls.filter(({ request, result, refusals }) => {
    const last = result ?? request;
    const wasRefused = result ? result.status === 'rejected' : refusals.some(({ action }) => action === 'deny');
    return last && isEarlier(last) && last.seq > start && !wasRefused;
  });
  const suspect = ran.findLast((call) =>
    commandsOf(call).some((command) =>
      command.effect === 'other'
        ? !WRITES_NO_CODE.test(command.program) && recogniseChecks([command]).length === 0
        : command.effect === 'write' && command.writes.length === 0,
    ),
  );
  return suspect?.request?.command;
}

function intentsAt(contents: Contents): Intents {
  const added = addedFiles(contents.committedIn(ADDED_FOLDER)).flatMap((file) => contents.config(file) ?? []);
  return withAdded(contents.config(INTENTS_FILE) ?? NO_INTENTS, withinLimits(added));
}

export function judgeScope(work: Work, contents: Contents): Finding[] {
  const intents = intentsAt(contents);
  const named = new Set(work.events.flatMap((event) => ('intent' in event && event.intent) || []));
  const inUse = [...named].flatMap((id): Intent | [] => findIntent(intents, id) ?? []);
  /** A change with no intent is in scope if one that the range worked under owns it. */
  const isOwned = (path: string, id: string | undefined): boolean =>
    (id === undefined ? inUse : [findIntent(intents, id)]).some((intent) => intent && owns(intent, path));
  const found = new Map<string, Finding>();
  const add = (path: string, id: string | undefined, who: string, isDoubtful: boolean = false): void => {
    const isWidened = isOwned(path, id);
    if (found.has(path) && (isWidened || isDoubtful || !found.get(path)?.isWarning)) return;
    const where = id === undefined ? 'with no intent selected' : `outside ${quoted(id)}`;
    const widen =
      id === undefined
        ? 'have an agent select an intent whose scope has it'
        : `${findIntent(intents, id) ? 'add it to the scope of' : 'give it to an intent'} ${quoted(id)} in ${fileOf(findIntent(intents, id))}`;
    found.set(path, {
      kind: 'scope',
      subject: path,
      file: path,
      message: `${path} was changed ${where}${who}.${isWidened ? ' It is in scope now.' : ''}`,
      fix: isWidened ? undefined : `Undo the change, or ${widen}.`,
      isWarning: isWidened || isDoubtful,
    });
  };

  const reports = work.events.filter((event) => event.type === 'scope.exceeded');
  const reportsByPath = groupBy(
    reports.flatMap((report) => report.files.map((path) => ({ path, report }))),
    ({ path }) => path,
  );
  const wasWarnedOf = ({ call, path }: Edit): boolean =>
    call.refusals.some(({ reason, files }) => /^(out-of-scope|no-intent)$/.test(reason) && files?.includes(path));
  const isStray = ({ call, path, before, after }: Edit): boolean => {
    const intent = findIntent(intents, call.result?.intent);
    // The person approved what the guard asked about. Without git, only the lack of hashes marks a free file.
    const isFree = call.refusals.some(({ reason, files }) => reason === 'protected' && files?.includes(path));
    if (call.waived?.includes(path)) return false;
    return !!intent && !isFree && (before ?? after) !== undefined && !owns(intent, path);
  };
  const intentOf = ({ call }: Edit): string | undefined =>
    call.result?.intent ?? call.refusals.find(({ intent }) => intent)?.intent;
  for (const picks of [isStray, wasWarnedOf])
    for (const edit of standing(work, contents, picks)) add(edit.path, intentOf(edit), ' by an agent');

  const suspects = new Map<ScopeExceeded, string | undefined>();
  for (const [path, ofPath] of reportsByPath) {
    if (!contents.isChanged(path)) continue;
    for (const { report } of ofPath) {
      if (report.source === 'call') {
        add(path, report.intent, " by an agent's command");
        continue;
      }
      if (!suspects.has(report)) suspects.set(report, suspectOf(report, work));
      const suspect = suspects.get(report);
      const turn = suspect ? `in which an agent ran ${quoted(suspect)}` : 'that ran no command likely to have done it';
      add(path, report.intent, `, by someone unknown, during a turn ${turn}`, !suspect);
    }
  }
  return [...found.values()];
}
