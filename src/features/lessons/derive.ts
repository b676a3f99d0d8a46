import type { LessonAdded } from '../../events/types.js';
import { PATTERNS } from '../../events/values.js';
import { prose } from '../../platform/markdown.js';
import { sha256 } from '../../platform/sha256.js';
import { compareText } from '../../platform/text.js';
import type { History } from '../delegation/history.js';
import { type Decisions, rulingOn } from '../delegation/preferences.js';
import { type CheckSummary, summariseChecks, type Unverified, unverifiedIntents } from './check-summary.js';
import { type CommandGuardrail, commandGuardrails } from './fixes.js';
import type { Guardrail } from './guardrail.js';
import { collisions, fragileFiles, scopeRefusals } from './hazards.js';

export interface Lessons {
  checks: CheckSummary[];
  unverified: Unverified[];
  /** The most useful first. */
  guardrails: CommandGuardrail[];
  /** Written by agents, and kept from other agents until a person accepts them. */
  pending: Guardrail[];
  retired: Guardrail[];
}

/** A real hash, so that an agent cannot word a new lesson to share the id of an accepted one. */
export function writtenId(text: string): string {
  return `written-${sha256(text).slice(0, 10)}`;
}

function written(added: readonly LessonAdded[]): (Guardrail & { byPerson: boolean })[] {
  return [...new Set(added.map(({ text }) => text))].map((text) => {
    const same = added.filter((one) => one.text === text);
    const evidence = same.map(({ id }) => id);
    return {
      id: writtenId(text),
      kind: 'written',
      text: prose(text),
      count: same.length,
      evidence,
      byPerson: same.some(({ by }) => by === 'person'),
    };
  });
}

function preferences(decisions: Decisions): Guardrail[] {
  return PATTERNS.flatMap((pattern): Guardrail[] => {
    const held = decisions.preferences[pattern];
    if (held?.type !== 'preference.set') return [];
    const text =
      held.action === 'always'
        ? `Always delegate longer ${pattern} to a subagent; there is no need to ask.`
        : `Never offer to delegate ${pattern}; do it in the main context.`;
    return [{ id: `preference-${pattern}`, kind: 'preference', text, count: 1, evidence: [held.id] }];
  });
}

/** A pure function of the ledger: no model, and no clock. `histories` come the latest first. */
export function deriveLessons(histories: readonly History[], decisions: Decisions): Lessons {
  const latest = histories[0]?.at ?? '';
  const byCount = <G extends Guardrail>(found: G[]): G[] =>
    found.sort((a, b) => b.count - a.count || compareText(a.id, b.id));
  const all: (CommandGuardrail & { byPerson?: boolean })[] = [
    ...written(decisions.lessons).reverse(),
    ...byCount(commandGuardrails(histories, latest)),
    ...preferences(decisions),
    ...byCount([fragileFiles, scopeRefusals, collisions].flatMap((derive) => derive(histories, latest))),
  ];
  const lessons: Lessons = {
    checks: summariseChecks(histories, latest),
    unverified: unverifiedIntents(histories, latest),
    guardrails: [],
    pending: [],
    retired: [],
  };
  for (const { byPerson = true, ...guardrail } of all) {
    const ruling = rulingOn(decisions, guardrail.id)?.type;
    if (ruling === 'lesson.retired') lessons.retired.push(guardrail);
    else (byPerson || ruling ? lessons.guardrails : lessons.pending).push(guardrail);
  }
  return lessons;
}
