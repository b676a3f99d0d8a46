/** The kind `ledger`. */
import { isAbsolute } from 'node:path';
import type { Decision } from '../../events/types.js';
import { groupBy, sumOf } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { shellWord } from '../../platform/shell-word.js';
import { plural } from '../../platform/text.js';
import { type GitRange, verifyRange } from '../../store/index.js';
import type { Finding } from './finding.js';

/** One finding a file, and one warning a kind of problem. */
export function judgeLedger(project: Project, range: GitRange | undefined, inWorkTree: boolean): Finding[] {
  const { problems, heldBy } = verifyRange(project, range, inWorkTree);
  const deleted = [...heldBy].map(([file, commit]): Finding => {
    const { message = 'removed' } = problems.listed.find((one) => one.file === file) ?? {};
    const fix = `Run "git checkout ${commit} -- ${shellWord(file)}". To take events off the record, use "orch purge".`;
    return { kind: 'ledger', subject: file, message: `${file}: ${message}.`, fix, file };
  });
  const others = problems.listed.filter(({ kind }) => kind !== 'deleted');
  const groups = groupBy(others, ({ severity, file, kind }) => (severity === 'finding' ? file : kind));
  const damaged = [...groups].flatMap(([subject, [first, ...rest]]): Finding[] => {
    if (!first) return [];
    const { file, line, fix, severity } = first;
    const more = rest.length > 0 ? `, and ${plural(rest.length, 'more problem')}` : '';
    const message = `${file}${line ? `:${line}` : ''}: ${first.message}${more}.`;
    const place = isAbsolute(file) ? {} : { file, line };
    return [{ kind: 'ledger', subject, message, fix, ...place, isWarning: severity === 'warning' }];
  });
  return [...deleted, ...damaged];
}

/** A purge is no damage, but it can remove what would be a finding. */
export function notePurges(decisions: readonly Decision[]): Finding[] {
  const purged = sumOf(decisions, (one) => (one.type === 'ledger.purged' ? one.events.length : 0));
  const message = `The range purges ${plural(purged, 'event')}, which cannot be judged.`;
  return purged > 0 ? [{ kind: 'ledger', subject: 'purged', message, isWarning: true }] : [];
}
