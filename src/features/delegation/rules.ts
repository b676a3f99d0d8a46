import type { Pattern } from '../../events/values.js';
import { unique } from '../../platform/lists.js';
import { grouped, plural } from '../../platform/text.js';
import type { DelegationRule } from './options.js';
import { type Pace, tokensOf } from './pace.js';
import type { DetectedPattern } from './pattern-detector.js';

type Condition = Exclude<keyof DelegationRule, 'pattern'>;

interface Measure {
  read(pace: Pace, pattern: DetectedPattern): number;
  say(value: number, pattern: Pattern): string;
}

const COUNTED: Record<Pattern, (count: number) => string> = {
  exploration: (count) => `${plural(count, 'lookup')} with no edit between`,
  implementation: (count) => plural(count, 'recent edit that builds', 'recent edits that build'),
  debugging: (count) => plural(count, 'failed run'),
  refactoring: (count) => `${plural(count, 'file')} edited`,
};

const MEASURES: Record<Condition, Measure> = {
  minCount: {
    read: (pace, { type, strength }) => (type === 'exploration' ? pace.episodeLookups : strength),
    say: (value, pattern) => COUNTED[pattern](value),
  },
  minFiles: { read: (_, { files }) => files.length, say: (value) => plural(value, 'file') },
  minConfidence: { read: (_, { confidence }) => confidence, say: (value) => `a confidence of ${value}` },
  maxEdits: { read: (pace) => pace.contextEdits, say: (value) => `${plural(value, 'edit')} in this session` },
  minNewFiles: { read: (pace) => pace.newFiles, say: (value) => `${plural(value, 'new file')} opened` },
  minNewTokens: {
    read: (pace) => tokensOf(pace.newChars),
    say: (value) => `${plural(value, 'token')} read from new files`,
  },
  minTurnTokens: {
    read: (pace) => tokensOf(pace.turnChars),
    say: (value) => `${plural(value, 'token')} of tool use since the prompt`,
  },
  minContextTokens: {
    read: (pace) => tokensOf(pace.contextChars),
    say: (value) => `${plural(value, 'token')} of tool use in the context`,
  },
};

export interface Judgement {
  met: boolean;
  /** Why, as a clause. */
  text: string;
}

const CONDITIONS = Object.keys(MEASURES) as Condition[];

const isCeiling = (condition: Condition): boolean => condition.startsWith('max');

function holds(rule: DelegationRule, condition: Condition, pattern: DetectedPattern, pace: Pace): boolean {
  const limit = rule[condition];
  if (limit === undefined) return true;
  const value = MEASURES[condition].read(pace, pattern);
  return isCeiling(condition) ? value <= limit : value >= limit;
}

/** Whether a rule for the pattern is met. */
export function isMet(rules: readonly DelegationRule[], pattern: DetectedPattern, pace: Pace): boolean {
  return rules.some(
    (rule) => rule.pattern === pattern.type && CONDITIONS.every((one) => holds(rule, one, pattern, pace)),
  );
}

/** What the rule's conditions measure, as "7 lookups and 2 edits"; for a rule that is not met, only what it lacks. */
function describe(rule: DelegationRule, pattern: DetectedPattern, pace: Pace): string {
  const conditions = CONDITIONS.filter((one) => rule[one] !== undefined);
  const failing = conditions.filter((one) => !holds(rule, one, pattern, pace));
  const found = (one: Condition): string => MEASURES[one].say(MEASURES[one].read(pace, pattern), pattern.type);
  const lacking = (one: Condition): string => {
    const { read, say } = MEASURES[one];
    const value = read(pace, pattern);
    return `at ${isCeiling(one) ? 'most' : 'least'} ${say(rule[one] ?? 0, pattern.type)} (now ${value < 1000 ? value : grouped(value)})`;
  };
  return (failing.length > 0 ? failing.map(lacking) : conditions.map(found)).join(' and ');
}

/** Like `isMet`, with the figures that met a rule or that each rule lacks. */
export function judgeByRules(rules: readonly DelegationRule[], pattern: DetectedPattern, pace: Pace): Judgement {
  const { type } = pattern;
  const own = rules.filter((rule) => rule.pattern === type);
  if (own.length === 0) return { met: false, text: `the registry has no rule for ${type}` };
  const passed = own.find((rule) => isMet([rule], pattern, pace));
  if (passed) {
    const found = describe(passed, pattern, pace);
    return { met: true, text: `the registry's rule for ${type} is met${found && `, with ${found}`}` };
  }
  const lacking = unique(own.map((rule) => describe(rule, pattern, pace)));
  return { met: false, text: `the registry's rule for ${type} waits for ${lacking.join(', or for ')}` };
}
