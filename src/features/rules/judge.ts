import { addsText } from './adds.js';
import { isOnBranch } from './branch.js';
import type { Occasion } from './occasion.js';
import { MODES, type Rule } from './rule.js';
import { type Firing, oncePerRule, triggered } from './triggers.js';

/** All must hold for a rule to fire. The cheapest come first. */
const CONDITIONS: readonly ((occasion: Occasion, firing: Firing) => boolean)[] = [isOnBranch, addsText];

function confirmed(occasion: Occasion, firings: readonly Firing[]): Firing[] {
  return oncePerRule(firings.filter((firing) => CONDITIONS.every((holds) => holds(occasion, firing)))).sort(
    (a, b) => MODES.indexOf(a.rule.mode) - MODES.indexOf(b.rule.mode),
  );
}

/** The rules that fire on a pending call, the strictest first. */
export function judgeCall(rules: readonly Rule[], occasion: Occasion): Firing[] {
  return confirmed(occasion, triggered(rules, occasion.facts));
}

/** The same for the end of a turn that changed files. */
export function judgeStop(rules: readonly Rule[], occasion: Occasion): Firing[] {
  return confirmed(
    occasion,
    rules.flatMap((rule) => (rule.trigger.kind === 'stop' ? { rule, files: [] } : [])),
  );
}
