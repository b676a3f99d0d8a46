/** What `orch lessons` prints. */
import type { Engine } from '../../engine/engine.js';
import type { JsonFlag } from '../../platform/arguments.js';
import { paint, print, printJson, warn } from '../../platform/terminal.js';
import { oneLine } from '../../platform/text.js';
import { LESSONS } from './derive.js';
import type { CommandGuardrail } from './fixes.js';
import { gonePaths } from './gone.js';
import { type Guardrail, typedAtRoot } from './guardrail.js';
import { linkWarnings, writeLessons } from './refresh.js';
import { guardrailLine } from './render.js';
import { termsOf } from './terms.js';
import type { Lesson } from './written.js';

const WAITING = 'waiting for "orch lessons accept ID" or "orch lessons retire ID"';

/** `gone` holds those of its paths that no file matches. */
type Listed = Lesson & { gone?: string[] };

/** Each item is a line, and then any that go below it. */
function section(title: string, items: readonly string[][]): string[] {
  const lines = items.flatMap((item) => item.map((line, at) => `${at === 0 ? '-' : ' '} ${oneLine(line)}`));
  return lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
}

function itemOf(lesson: Listed): string[] {
  const gone = lesson.gone ? [`gone: no file matches ${lesson.gone.join(', ')}`] : [];
  return [guardrailLine(lesson), ...termsOf(lesson), ...gone];
}

/** An agent has no use for ids, but a person retires a lesson by one. */
function withIds(body: string, guardrails: readonly Guardrail[]): string[] {
  const ids = new Map(guardrails.map(({ id, text }) => [`- ${text}`, id]));
  return body.split('\n').map((line) => oneLine(ids.has(line) ? `${line} (${ids.get(line)})` : line));
}

export function listLessons({ project, store }: Engine, { json, all }: JsonFlag & { all?: boolean }): void {
  const { lessons, body } = writeLessons(project, store.aggregate(LESSONS.derive), 'hook');
  for (const warning of linkWarnings(project)) warn(warning);
  const { checks, unverified, retired } = lessons;
  const gone = gonePaths(project, [...lessons.guardrails, ...lessons.pending]);
  const listed = ({ trigger: _, ...lesson }: CommandGuardrail): Listed => ({ ...lesson, gone: gone.get(lesson.id) });
  const [guardrails, pending] = [lessons.guardrails.map(listed), lessons.pending.map(listed)];
  if (json) {
    printJson({
      checks: checks.map(({ narrow: _, fresh: __, ...check }) => check),
      guardrails,
      pending,
      retired,
      unverified,
    });
    return;
  }
  const atStart = guardrails.filter(({ paths }) => !paths);
  const lines = [
    ...(body ? withIds(body, atStart) : []).map((line) =>
      line.startsWith('## ') ? paint('bold', line.slice(3)) : line,
    ),
    ...section('Told when an agent first touches a path', guardrails.filter(({ paths }) => paths).map(itemOf)),
    ...section(`Written by agents, ${WAITING}`, pending.filter(({ mayLoadCode }) => !mayLoadCode).map(itemOf)),
    ...section(`May load other code, ${WAITING}`, pending.filter(({ mayLoadCode }) => mayLoadCode).map(itemOf)),
    ...section('Every guardrail', all ? atStart.map(itemOf) : []),
    ...section(
      'Every check',
      all ? checks.map((check) => [`${typedAtRoot(check)}: ${check.outcome} (${check.at})`]) : [],
    ),
    ...section('Retired', all ? retired.map(itemOf) : []),
  ];
  print(...(lines.length > 0 ? lines.slice(body ? 0 : 1) : ['Nothing has been learned yet.']));
}
