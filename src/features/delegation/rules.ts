import type { Pattern } from '../../events/values.js';
import { grouped, plural } from '../../platform/text.js';
import type { DelegationRule } from './options.js';
import type { Pace } from './pace.js';
import type { DetectedPattern } from './pattern-detector.js';
import { tokensOf } from './tuned.js';

type Condition = Exclude<keyof DelegationRule, 'pattern'>;

/** What the rules need to know of a pattern. */
type Measured = Pick<DetectedPattern, 'type' | 'strength' | 'files' | 'confidence'>;

interface Measure {
  read(pace: Pace, pattern: Measured): number;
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
  minConfidence: { read: (_, { confidence }) => confidence, say: (value) => `confidence ${value}` },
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

interface Reading {
  met: boolean;
  text: string;
}

const CONDITIONS = Object.keys(MEASURES) as Condition[];

const isCeiling = (condition: Condition): boolean => condition.startsWith('max');

function holds(rule: DelegationRule, condition: Condition, pattern: Measured, pace: Pace): boolean {
  const limit = rule[condition];
  if (limit === undefined) return true;
  const value = MEASURES[condition].read(pace, pattern);
  return isCeiling(condition) ? value <= limit : value >= limit;
}

/** Whether a rule for the pattern is met. */
export function isMet(rules: readonly DelegationRule[], pattern: Measured, pace: Pace): boolean {
  return rules.some(
    (rule) => rule.pattern === pattern.type && CONDITIONS.every((one) => holds(rule, one, pattern, pace)),
  );
}

function readings(rule: DelegationRule, pattern: DetectedPattern, pace: Pace): Reading[] {
  return CONDITIONS.flatMap((condition) => {
    const limit = rule[condition];
    if (limit === undefined) return [];
    const { read, say } = MEASURES[condition];
    const value = read(pace, pattern);
    const bound = `at ${isCeiling(condition) ? 'most' : 'least'} ${limit < 1000 ? limit : grouped(limit)}`;
    return [{ met: holds(rule, condition, pattern, pace), text: `${say(value, pattern.type)} (${bound})` }];
  });
}

const spelled = (some: readonly Reading[]): string => some.map(({ text }) => text).join(', ');

/** Like `isMet`, with the figures that met a rule or that each rule lacks. */
export function judge(rules: readonly DelegationRule[], pattern: DetectedPattern, pace: Pace): Reading {
  const all = rules.filter((rule) => rule.pattern === pattern.type).map((rule) => readings(rule, pattern, pace));
  if (all.length === 0) return { met: false, text: `the registry has no rule for ${pattern.type}` };
  const passed = all.find((one) => one.every(({ met }) => met));
  if (passed)
    return { met: true, text: `a rule for ${pattern.type} is met: ${spelled(passed) || 'it has no conditions'}` };
  const lacking = new Set(all.map((one) => spelled(one.filter(({ met }) => !met))));
  return { met: false, text: `no rule for ${pattern.type} is met: ${[...lacking].join('; or ')}` };
}
