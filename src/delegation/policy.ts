import type { Settings } from '../config/settings.js';
import type { CallKind, Pattern } from '../events/values.js';
import { type Decisions, preferenceFor } from '../projections/decisions.js';
import { changesFiles } from '../projections/pace.js';
import type { SessionState } from '../projections/session.js';
import { isAwaited } from '../projections/suggestions.js';
import { type DetectedPattern, detectPatterns } from './pattern-detector.js';

export type Ruling =
  { kind: 'speak'; pattern: DetectedPattern; why: string } | { kind: 'silent'; pattern?: DetectedPattern; why: string };

export interface Situation {
  state: SessionState;
  decisions: Decisions;
  options: Settings['middleware']['delegation'];
  nowMs: number;
}

/** Whether a call of this kind carries a pattern on. */
export function continues(pattern: Pattern, kind: CallKind | undefined): boolean {
  return pattern === 'exploration' ? kind === 'lookup' : changesFiles(kind);
}

const LEAST: Record<Pattern, number> = { exploration: 5, implementation: 4, debugging: 2, refactoring: 4 };

function objection(
  { type, strength }: DetectedPattern,
  { state, decisions, options, nowMs }: Situation,
): string | undefined {
  const latest = state.suggestions.at(-1);
  if (options.mode === 'off') return 'the mode is off';
  if (preferenceFor(decisions, type) === 'never') return `the preference for ${type} is never`;
  if (latest && (isAwaited(latest) || latest.stage === 'delegated')) return 'a delegation is under way';
  if (state.pace.raised.includes(type)) return `${type} was already raised in this stretch of work`;
  if (latest && nowMs - Date.parse(latest.made.at) < options.cooldownMinutes * 60_000) return 'the cooldown is running';
  if (!continues(type, state.window.calls.at(-1)?.kind)) return 'the latest call is of another kind';
  if (type === 'exploration' && state.pace.turnEdits > 0) return 'the agent has already edited in this turn';
  if ((type === 'exploration' ? state.pace.episodeLookups : strength) < LEAST[type]) return 'the run is still short';
  return undefined;
}

/** Whether the main agent's latest call is the moment to speak. */
export function rule(situation: Situation): Ruling {
  let silent: Ruling | undefined;
  for (const pattern of detectPatterns(situation.state.window.calls)) {
    const why = objection(pattern, situation);
    if (!why) return { kind: 'speak', pattern, why: 'more work of this kind usually follows such a run' };
    silent ??= { kind: 'silent', pattern, why };
  }
  return silent ?? { kind: 'silent', why: 'no pattern holds in the last calls' };
}
