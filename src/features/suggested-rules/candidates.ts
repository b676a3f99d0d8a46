/** Makes whole rules of drafts, and leaves out what other rules already cover. */
import { owns } from '../../analysis/scope/match.js';
import { InputError } from '../../platform/errors.js';
import { clip, oneLine } from '../../platform/text.js';
import { idFor } from '../rules/adding.js';
import { ruleFrom } from '../rules/file/edit.js';
import type { OneOrMore, RuleEntry } from '../rules/file/format.js';
import { LOCAL_RULES, TEAM_RULES } from '../rules/load.js';
import type { Rule } from '../rules/rule.js';
import { firesOn } from './forbidden-commands.js';
import type { SourcedDraft } from './sources.js';

export const MAX_CANDIDATES = 100;
const MAX_TEXT_CHARS = 500;
const MAX_ID_STEM_CHARS = 60;

export interface Candidate {
  entry: RuleEntry;
  rule: Rule;
  /** The place and its text, as in `AGENTS.md:12: Never force push.` Safe to print. */
  source: string;
  isLocal: boolean;
}

/** Also without tag characters, which a model reads and a person cannot see. */
const visible = (text: string): string =>
  clip(oneLine(text).replace(/[\u{e0000}-\u{e007f}]/gu, '\ufffd'), MAX_TEXT_CHARS);

const oneOrMore = (items: string[]): OneOrMore => (items.length === 1 ? (items[0] as string) : items);
const isExclusion = (subject: string): boolean => subject.startsWith('!');

/** Whether `rule` already fires wherever a rule against `subject` would. Its mode is the team's choice, and may be any. */
function covers(rule: Rule, { trigger: kind, exact, branches }: SourcedDraft, subject: string): boolean {
  const { trigger, branch, adds, unlessPassed } = rule;
  if (trigger.kind !== kind || adds || unlessPassed) return false;
  if (branch && !branches?.every((name) => owns(branch, name))) return false;
  if (trigger.kind === 'run') {
    return (exact || !trigger.exact) && trigger.commands.some(({ text }) => firesOn(text, subject, trigger.exact));
  }
  // A rule for `.env` is the team's answer to "`.env` files", so a leading `**` is not held against it.
  return (
    'paths' in trigger &&
    owns(
      trigger.paths,
      subject
        .replace(/^\*\*\//, '')
        .replaceAll('**', 'x/x')
        .replaceAll('*', 'x'),
    )
  );
}

function freeId({ trigger, subjects, branches }: SourcedDraft, rules: readonly Rule[]): string {
  const about = [trigger === 'run' ? '' : trigger, subjects[0], branches?.[0]].join(' ');
  const stem = idFor(about).slice(0, MAX_ID_STEM_CHARS);
  const taken = new Set(rules.map(({ id }) => id.toLowerCase()));
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  return id;
}

/** Undefined for a draft that the rules' file would refuse, such as one with too long a command. */
function candidateOf(draft: SourcedDraft, rules: readonly Rule[]): Candidate | undefined {
  const { trigger, subjects, branches, exact, mode, text, place, quote, isLocal = false } = draft;
  const entry: RuleEntry = {
    id: freeId(draft, rules),
    [trigger]: oneOrMore(subjects),
    ...(exact && { exact }),
    ...(branches && { branch: oneOrMore(branches) }),
    ...(mode && { mode }),
    say: visible(text),
  };
  try {
    const rule = ruleFrom(entry, isLocal ? LOCAL_RULES : TEAM_RULES);
    return { entry, rule, source: `${visible(place)}: ${visible(quote)}`, isLocal };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** In the order of the drafts. Stops at one more than `MAX_CANDIDATES`, which shows that there are more. */
export function candidatesFrom(drafts: readonly SourcedDraft[], existing: readonly Rule[]): Candidate[] {
  const candidates: Candidate[] = [];
  for (const draft of drafts) {
    const offered = candidates.map(({ rule }) => rule);
    // An earlier line that only asks does not stand in for one that forbids.
    const rules = [...existing, ...offered.filter(({ mode }) => mode === 'deny' || mode === draft.mode)];
    const subjects = draft.subjects.filter(
      (one) => isExclusion(one) || !rules.some((rule) => covers(rule, draft, one)),
    );
    const candidate = subjects.every(isExclusion)
      ? undefined
      : candidateOf({ ...draft, subjects }, [...existing, ...offered]);
    if (candidate && candidates.push(candidate) > MAX_CANDIDATES) break;
  }
  return candidates;
}
