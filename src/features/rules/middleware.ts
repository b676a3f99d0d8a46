import { NOTHING_KNOWN } from '../../engine/describe.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { Draft } from '../../events/types.js';
import { unlessEmpty } from '../../platform/lists.js';
import { judgeCall, judgeStop } from './judge.js';
import { rulesOf } from './load.js';
import { HITS } from './projections.js';
import type { Mode } from './rule.js';
import { endsChangingTurn } from './stop.js';
import type { Firing } from './triggers.js';
import { objection } from './wording.js';

const MAX_FILES = 20;

function firedEvents({ signal }: Step, firings: readonly Firing[], actionOf: (mode: Mode) => Mode): Draft[] {
  return firings.map(({ rule, files }) => ({
    type: 'rule.fired',
    agent: signal.agent,
    rule: rule.id,
    callId: 'call' in signal ? signal.call.id : undefined,
    action: actionOf(rule.mode),
    files: unlessEmpty(files.slice(0, MAX_FILES)),
  }));
}

export const enforceRules: Middleware = {
  name: 'rules',
  stage: 'judge',

  pre(step): Outcome | undefined {
    const { signal, workspace, facts, dialect } = step;
    const rules = rulesOf(step);
    const firings =
      rules.length > 0 ? judgeCall(rules, { workspace, facts, cwd: signal.cwd, action: signal.call.action }) : [];
    const [strictest] = firings;
    if (!strictest) return undefined;
    const actionOf = (mode: Mode): Mode => (mode === 'ask' && !dialect.canAskApproval ? 'deny' : mode);
    const action = actionOf(strictest.rule.mode);
    const message = objection(firings, action);
    const refusal = refuse(
      step,
      { reason: 'custom', action, files: unlessEmpty(strictest.files.slice(0, MAX_FILES)) },
      message,
    );
    // A payload that is delivered again gets the same answer, and is counted once.
    if (!refusal.events?.length) return refusal;
    // A warning goes to the model alone, and the person should see what a rule tells their agent.
    const isNews = action === 'warn' && !step.stateOf(HITS).some(([id]) => id === strictest.rule.id);
    return {
      ...refusal,
      events: [...firedEvents(step, firings, actionOf), ...refusal.events],
      notice: isNews ? message : undefined,
    };
  },

  lifecycle(step): Outcome | undefined {
    const { signal, workspace } = step;
    const rules = signal.kind === 'turn-end' ? rulesOf(step).filter(({ trigger }) => trigger.kind === 'stop') : [];
    if (rules.length === 0 || !endsChangingTurn(step)) return undefined;
    const firings = judgeStop(rules, { workspace, facts: NOTHING_KNOWN, cwd: signal.cwd });
    const [strictest] = firings;
    if (!strictest) return undefined;
    const actionOf = (mode: Mode): Mode => (mode === 'warn' ? mode : 'deny');
    const events = firedEvents(step, firings, actionOf);
    const { mode } = strictest.rule;
    const reason = objection(firings, mode === 'warn' ? mode : 'deny');
    return mode === 'warn' ? { events, notice: reason } : { events, block: { kind: 'deny', reason } };
  },
};
