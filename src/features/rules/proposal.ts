/** A rule that a lesson proposes. It lies in the ledger, and enforces nothing until a person adopts it. */
import { loadConfig } from '../../engine/config-file.js';
import type { ProposedRule } from '../../events/values.js';
import { InputError } from '../../platform/errors.js';
import { stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { oneLine } from '../../platform/text.js';
import type { Store } from '../../store/index.js';
import { idFor, saveRule } from './adding.js';
import { type Outcome, RulesBacktest } from './backtest.js';
import { backtestLines, countOf } from './backtest-lines.js';
import { ruleFrom } from './file/edit.js';
import type { RuleEntry } from './file/format.js';
import { RULES_FILES, requireRules, TEAM_RULES } from './load.js';
import { describeRule, type NamedCommand, type Rule } from './rule.js';

/** A backtest reads every event, and nobody should wait for that in a dialog. */
const MAX_BACKTESTED_EVENTS = 20_000;
const FIELDS = [
  'run',
  'edit',
  'read',
  'commit',
  'stop',
  'exact',
  'adds',
  'branch',
  'unless_passed',
  'mode',
  'say',
] as const;

export interface Adopted {
  rule: Rule;
  /** False when `rules.yaml` had it already. */
  isNew: boolean;
}

const textsOf = (commands?: readonly NamedCommand[]): string[] | undefined => commands?.map(({ text }) => text);

function proposalOf({ id, trigger, adds, branch, unlessPassed, mode, say }: Rule): ProposedRule {
  return {
    name: id,
    ...(trigger.kind === 'run' && { run: textsOf(trigger.commands), exact: trigger.exact || undefined }),
    ...('paths' in trigger && { [trigger.kind]: trigger.paths.scope }),
    ...(trigger.kind === 'stop' && { stop: true }),
    adds,
    branch: branch?.scope,
    unless_passed: textsOf(unlessPassed),
    mode,
    say,
  };
}

/** Whether two rules stop the same calls in the same way, whatever they are called and say. */
function areAlike(one: Rule, other: Rule): boolean {
  const gist = (rule: Rule): string => JSON.stringify({ ...proposalOf(rule), name: undefined, say: undefined });
  return gist(one) === gist(other);
}

const hasId = ({ id }: Rule, wanted: string): boolean => id.toLowerCase() === wanted.toLowerCase();

/** Some models fill in every field that a tool offers. */
const isBlank = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);

/**
 * Reads `typed` as `rules.yaml` would be read, and throws an `InputError` that gives the cause. Undefined if it is
 * blank. Unless it has a `say`, the rule says `text`.
 */
export function proposalFrom(project: Project, typed: Record<string, unknown>, text: string): ProposedRule | undefined {
  const given = Object.fromEntries(Object.entries(typed).filter(([, value]) => !isBlank(value)));
  if (Object.keys(given).length === 0) return undefined;
  const [subject] = stringsOf(given.run, given.edit, given.read, given.commit);
  const isNamed = 'id' in given || 'name' in given;
  const id = subject ? idFor(subject) : given.stop ? 'before-stop' : 'proposed';
  const rule = ruleFrom({ ...(!isNamed && { id }), ...given } as RuleEntry, TEAM_RULES);
  const inForce = RULES_FILES.flatMap((file) => loadConfig(project, file).value ?? []);
  const taken = isNamed && inForce.find((other) => hasId(other, rule.id) && !areAlike(other, rule));
  if (taken)
    throw new InputError(`${taken.file} already has a rule ${taken.id}, which only the user changes; give another id`);
  return proposalOf({ ...rule, say: rule.say ?? text });
}

/** Only the fields that this release knows, in a fixed order, so that it is just what a person is shown. */
export function entryOf(proposed: ProposedRule): RuleEntry {
  const fields = FIELDS.flatMap((field) => {
    const value = proposed[field];
    return value === undefined ? [] : [[field, Array.isArray(value) && value.length === 1 ? value[0] : value]];
  });
  return { id: proposed.name, ...Object.fromEntries(fields) };
}

/** The whole entry, as a line of `rules.yaml`. Characters that only a model would see are spelled out. */
export function ruleLine(entry: RuleEntry): string {
  const fields = Object.entries(entry).map(([field, value]) => `${field}: ${JSON.stringify(value)}`);
  const spelled = (unseen: string): string => `\\U${unseen.codePointAt(0)?.toString(16).padStart(8, '0')}`;
  return `{ ${fields.join(', ')} }`.replace(/\p{Cf}/gu, spelled);
}

/** The team's rule that does what `entry` does, under any id. There is none while either is broken. */
export function ruleInForce(project: Project, entry: RuleEntry): Rule | undefined {
  const { value = [], missing } = loadConfig(project, TEAM_RULES);
  try {
    const rule = ruleFrom(entry, TEAM_RULES);
    return missing ? undefined : value.find((other) => areAlike(other, rule));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Adds the rule to the team's file, once. If another has taken its id meanwhile, it gets a number. */
export function adoptRule(project: Project, entry: RuleEntry): Adopted {
  const rules = requireRules(project);
  const held = ruleInForce(project, entry);
  if (held) return { rule: held, isNew: false };
  let { id } = entry;
  for (let number = 2; rules.some((rule) => hasId(rule, id)); number++) id = `${entry.id.slice(0, 60)}-${number}`;
  return { rule: saveRule(project, { ...entry, id }), isNew: true };
}

/** Undefined if the ledger has no calls, or is too large. */
export function backtestIfQuick(store: Store, rule: Rule): Outcome | undefined {
  if (!store.snapshots.latestIfQuick()) return undefined;
  if (store.aggregate((ledger) => ledger.counts().events) > MAX_BACKTESTED_EVENTS) return undefined;
  const backtest = new RulesBacktest([rule]).overLedger(store);
  return backtest.calls > 0 ? backtest.outcomes()[0] : undefined;
}

export function adoptionLines({ rule, isNew }: Adopted, outcome: Outcome | undefined): string[] {
  const lead = isNew ? `Added ${rule.id} to ${rule.file}` : `${rule.file} already has ${rule.id}`;
  return [
    oneLine(`${lead}: ${rule.mode} ${describeRule(rule)}.`),
    ...(outcome ? [`Over the ledger: ${countOf(outcome)}.`, ...backtestLines(outcome).slice(1)] : []),
  ];
}
