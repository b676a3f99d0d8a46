import { InputError } from '../../platform/errors.js';
import { ignoreInThisClone } from '../../platform/git-exclude.js';
import { isCheckedOut, ORCHESTRATION, type Project } from '../../platform/project.js';
import { addRule } from './file/edit.js';
import type { RuleEntry } from './file/format.js';
import { LOCAL_RULES, requireRules, TEAM_RULES } from './load.js';
import type { Rule } from './rule.js';

type Lists = Partial<Record<'run' | 'edit' | 'read' | 'commit' | 'adds' | 'branch' | 'unlessPassed', string[]>>;

export type RuleFlags = Lists & Pick<RuleEntry, 'stop' | 'exact' | 'mode' | 'say'> & { local?: boolean };

/** An id for a rule about `subject`, such as `no-git-push-force`. */
export function idFor(subject: string): string {
  const words = subject.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['rule'];
  return `no-${words.slice(0, 4).join('-')}`.slice(0, 64);
}

export function entryFrom(id: string | undefined, flags: RuleFlags): RuleEntry {
  const { run, edit, read, commit, stop, exact, adds, branch, unlessPassed, mode, say } = flags;
  const [subject] = run ?? edit ?? read ?? commit ?? [];
  if (!subject && !stop) throw new InputError('a rule needs a trigger: --run, --edit, --read, --commit or --stop');
  const lists = Object.entries({ run, edit, read, commit, adds, branch, unless_passed: unlessPassed });
  const given = lists.map(([key, list]) => [key, list?.length === 1 ? list[0] : list]);
  return { id: id ?? (subject ? idFor(subject) : 'before-stop'), stop, ...Object.fromEntries(given), exact, mode, say };
}

/** Adds a rule to the team's file, or to this person's. */
export function saveRule(project: Project, entry: RuleEntry, isLocal: boolean = false): Rule {
  if (!isCheckedOut(project)) throw new InputError(`this checkout has no ${ORCHESTRATION}; run "orch init" first`);
  const taken = requireRules(project).find(({ id }) => id.toLowerCase() === entry.id.toLowerCase());
  if (taken) throw new InputError(`${taken.file} already has a rule ${taken.id}; give another id, or remove that one`);
  if (isLocal) ignoreInThisClone(project, `${ORCHESTRATION}/${LOCAL_RULES.name}`);
  return addRule(project, isLocal ? LOCAL_RULES : TEAM_RULES, entry);
}
