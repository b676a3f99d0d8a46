import type { CallKind, Pattern } from '../../events/values.js';
import { changesFiles } from '../../events/values.js';
import { plural } from '../../platform/text.js';
import type { Learned } from './learning.js';
import type { SettledOptions } from './options.js';
import { type DetectedPattern, detectPatterns } from './pattern-detector.js';
import { type Preferences, preferenceFor } from './preferences.js';
import type { Activity } from './projection.js';
import { cooldownFactor, restOf } from './restraint.js';
import { type Judgement, judgeByRules } from './rules.js';
import { chanceOf, type Scores } from './score.js';
import { isAwaited } from './suggestions.js';
import { describeChance, isScored, judgeByScore } from './worth.js';

export type Ruling =
  { kind: 'speak'; pattern: DetectedPattern; why: string } | { kind: 'silent'; pattern?: DetectedPattern; why: string };

export interface Situation {
  state: Activity;
  preferences: Preferences;
  options: SettledOptions;
  scores: Scores;
  nowMs: number;
  /** What earlier sessions taught. Called last, since it reads a file. */
  learned(): Learned;
}

/** Whether a call of this kind continues the pattern. */
export function continues(pattern: Pattern, kind: CallKind | undefined): boolean {
  return pattern === 'exploration' ? kind === 'lookup' : changesFiles(kind);
}

function cooldown({ state, options, nowMs }: Situation): string | undefined {
  const latest = state.suggestions.at(-1);
  if (!latest) return undefined;
  const factor = options.preset === 'eager' ? 1 : cooldownFactor(state);
  // Absolute difference, so that a clock set back a day does not bring a day's silence.
  const left = options.cooldownMinutes * factor - Math.abs(nowMs - Date.parse(latest.made.at)) / 60_000;
  if (left <= 0) return undefined;
  return `the cooldown${factor > 1 ? ', longer after a No,' : ''} has ${plural(Math.ceil(left), 'minute')} to run`;
}

/** A reason to stay silent that applies under every preset. */
function standingObjection(type: Pattern, situation: Situation): string | undefined {
  const { state, preferences } = situation;
  const latest = state.suggestions.at(-1);
  if (preferenceFor(preferences, type) === 'never') return `the preference for ${type} is never`;
  if (latest && (isAwaited(latest) || latest.stage === 'delegated')) return 'a delegation is under way';
  if (state.window.calls.at(-1)?.kind === 'delegate') return 'the agent is delegating by itself';
  return cooldown(situation);
}

function rest(type: Pattern, { state, preferences, options, nowMs, learned }: Situation): string | undefined {
  if (preferenceFor(preferences, type) === 'always') return undefined;
  const resting = restOf(type, { state, learned: learned(), limit: options.restAfterRefusals, preferences });
  if (!resting || resting.untilMs <= nowMs) return undefined;
  const until = new Date(resting.untilMs).toISOString().slice(0, 16);
  return `${type} was refused or ignored ${plural(resting.unwelcome, 'time')} in a row, and rests until ${until}Z`;
}

/** A reason that is not the score's still gives the score's chance. */
function withChance(reason: string, type: Pattern, { state, scores }: Situation): string {
  return `${reason}; ${describeChance(type, chanceOf(scores[type], state.pace))}`;
}

function judge(pattern: DetectedPattern, situation: Situation): Judgement {
  const { state, options, scores } = situation;
  if (!options.rules) return judgeByScore(scores[pattern.type], pattern, state.pace);
  const { met, text } = judgeByRules(options.rules, pattern, state.pace);
  return { met, text: met ? withChance(text, pattern.type, situation) : text };
}

/** The patterns to weigh. Only the score can raise exploration before the pattern holds in full. */
export function candidates({ window, pace }: Activity, byScore: boolean): DetectedPattern[] {
  return detectPatterns(window.calls, byScore && isScored('exploration', pace) ? pace.episodeLookups : 0);
}

function weigh(pattern: DetectedPattern, situation: Situation): Ruling {
  const { state, options } = situation;
  const { type } = pattern;
  const silent = (why: string): Ruling => ({ kind: 'silent', pattern, why });
  const objection = standingObjection(type, situation);
  if (objection) return silent(objection);
  if (options.preset === 'eager')
    return {
      kind: 'speak',
      pattern,
      why: withChance('the eager preset speaks whenever a pattern holds', type, situation),
    };
  if (state.pace.raised.includes(type)) return silent(`${type} was already raised in this stretch of work`);
  if (!continues(type, state.window.calls.at(-1)?.kind)) return silent(`the latest call is no part of the ${type}`);
  const { met, text } = judge(pattern, situation);
  const resting = met ? rest(type, situation) : undefined;
  return met && !resting ? { kind: 'speak', pattern, why: text } : silent(resting ?? text);
}

/** Decides whether to suggest delegation at the main agent's latest call, and says why. */
export function rule(situation: Situation): Ruling {
  const { state, options } = situation;
  if (options.mode === 'off' || !options.enabled) return { kind: 'silent', why: 'delegation is off in the registry' };
  let silent: Ruling | undefined;
  for (const pattern of candidates(state, options.preset === 'tuned' && !options.rules)) {
    const ruling = weigh(pattern, situation);
    if (ruling.kind === 'speak') return ruling;
    silent ??= ruling;
  }
  return silent ?? { kind: 'silent', why: 'no pattern holds in the last calls' };
}
