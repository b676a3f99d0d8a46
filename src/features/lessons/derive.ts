import { PATTERNS } from '../../events/values.js';
import { compareText } from '../../platform/text.js';
import type { Latest, Summary } from '../../store/index.js';
import type { ProjectPreferences } from '../delegation/preferences.js';
import { PREFERENCES } from '../delegation/preferences.js';
import { TRAIL } from '../recording/trail.js';
import { type CheckSummary, summariseChecks, type Unverified, unverifiedIntents } from './check-summary.js';
import { type CommandGuardrail, commandGuardrails } from './fixes.js';
import type { Guardrail } from './guardrail.js';
import { collisions, fragileFiles, scopeRefusals } from './hazards.js';
import { historyOf } from './history.js';
import { neverWorking } from './never-works.js';
import type { Trigger } from './trigger.js';
import { usualChecks } from './usual.js';
import { WRITTEN, writtenLessons } from './written.js';

export interface Lessons {
  checks: CheckSummary[];
  unverified: Unverified[];
  /** The most useful first. */
  guardrails: CommandGuardrail[];
  /** Kept from agents until a person accepts them: those that agents wrote, and those that may load other code. */
  pending: Guardrail[];
  retired: Guardrail[];
}

/** The lessons are the same for everyone, so nobody's own preference is among them. */
function preferenceLessons(preferences: ProjectPreferences): Guardrail[] {
  return PATTERNS.flatMap((pattern): Guardrail[] => {
    const held = preferences[pattern];
    if (held?.type !== 'preference.set') return [];
    const text =
      held.action === 'always'
        ? `Always delegate longer ${pattern} to a subagent; there is no need to ask.`
        : `Never offer to delegate ${pattern}; do it in the main context.`;
    return [{ id: `preference-${pattern}`, kind: 'preference', text, count: 1, evidence: [held.id] }];
  });
}

const triggersOf = (guardrails: CommandGuardrail[]): Trigger[] => guardrails.flatMap(({ trigger }) => trigger ?? []);

function derive(ledger: Latest): Lessons {
  const trails = ledger.latest(TRAIL);
  const written = ledger.decided(WRITTEN);
  const history = historyOf(trails);
  const { latest } = history;
  const fixes = commandGuardrails(trails, latest);
  const never = neverWorking(history, triggersOf(fixes));
  const commands = [...fixes, ...never.flatMap(({ guardrail, isKnown }) => (isKnown ? [] : guardrail))];
  // Who retires such a guardrail says that the command should pass, so its failure is shown again.
  const upheld = never.filter(({ guardrail }) => written.rulings.get(guardrail.id)?.type !== 'lesson.retired');
  const byCount = <G extends Guardrail>(found: G[]): G[] =>
    found.sort((a, b) => b.count - a.count || compareText(a.id, b.id));
  const all: (CommandGuardrail & { byPerson?: boolean })[] = [
    ...writtenLessons(written).reverse(),
    ...byCount(commands),
    ...preferenceLessons(ledger.decided(PREFERENCES)),
    ...byCount([fragileFiles, scopeRefusals, collisions].flatMap((find) => find(trails, latest))),
  ];
  const lessons: Lessons = {
    checks: summariseChecks(
      history,
      usualChecks(history, triggersOf(commands)),
      new Set(upheld.flatMap(({ runs }) => runs)),
    ),
    unverified: unverifiedIntents(trails, latest),
    guardrails: [],
    pending: [],
    retired: [],
  };
  for (const { byPerson = true, ...guardrail } of all) {
    const ruling = written.rulings.get(guardrail.id)?.type;
    if (ruling === 'lesson.retired') lessons.retired.push(guardrail);
    else ((byPerson && !guardrail.mayLoadCode) || ruling ? lessons.guardrails : lessons.pending).push(guardrail);
  }
  return lessons;
}

/** A pure function of the ledger: no model, and no clock. */
export const LESSONS: Summary<Lessons> = { over: 'latest', name: 'lessons', derive };
