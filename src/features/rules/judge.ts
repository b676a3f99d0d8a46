import { addsText } from './adds.js';
import { isOnBranch } from './branch.js';
import { firedByCommits, howToLeaveOut } from './commit.js';
import type { Objection, Occasion } from './occasion.js';
import { howToPass, lacksPass } from './passed.js';
import { MODES, type Rule } from './rule.js';
import { type Firing, oncePerRule, triggered } from './triggers.js';

/** All must hold for a rule to fire. The cheapest come first. */
const CONDITIONS: readonly ((occasion: Occasion, firing: Firing) => boolean)[] = [isOnBranch, addsText, lacksPass];

function confirmed(occasion: Occasion, firings: readonly Firing[]): Objection[] {
  return oncePerRule(firings.filter((firing) => CONDITIONS.every((holds) => holds(occasion, firing))))
    .sort((a, b) => MODES.indexOf(a.rule.mode) - MODES.indexOf(b.rule.mode))
    .map((firing) => ({ ...firing, step: howToPass(occasion, firing) ?? howToLeaveOut(firing) }));
}

/** The rules that fire on a pending call, the strictest first. */
export function judgeCall(rules: readonly Rule[], occasion: Occasion): Objection[] {
  return confirmed(occasion, [...triggered(rules, occasion.facts), ...firedByCommits(rules, occasion)]);
}

/** The same for the end of a turn that changed files. */
export function judgeStop(rules: readonly Rule[], occasion: Occasion): Objection[] {
  return confirmed(
    occasion,
    rules.flatMap((rule) => (rule.trigger.kind === 'stop' ? { rule, files: [] } : [])),
  );
}
