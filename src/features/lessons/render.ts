import { code } from '../../platform/markdown.js';
import { clip, grouped, listed, plural } from '../../platform/text.js';
import type { CheckSummary } from './check-summary.js';
import type { Lessons } from './derive.js';
import { type Guardrail, typedAtRoot } from './guardrail.js';
import { harmlessPart, isOwnFolder } from './harmless.js';

/** Leaves room, within 6,000 bytes, for the file's header, its footer and the line about what was left out. */
const MAX_BODY_BYTES = 5200;

const USUAL_CHECKS = 3;
const FEW_CHECKS = 8;

const TITLES = {
  failing: 'Failing now',
  guardrails: 'Guardrails',
  unchecked: 'Changed, and not checked since',
  checks: 'Checks',
};
const MORE = 'More did not fit: run `orch lessons --all`.';
export const FIXED_LINES = [...Object.values(TITLES), MORE];

// The forms of the lines below. They identify an outdated line that a tool has changed too much for its fingerprint.
const SPAN = '(?:`[^`]+`(?!`)|``+[^`].*?``+)';
const SPANS = `${SPAN}(?:, ${SPAN})*(?: and \\d+ more)?`;
const DAY = '\\d{4}-\\d\\d-\\d\\d';
const FAILING = `has failed since ${DAY} \\d\\d:\\d\\d UTC(?:, [\\d,]+ failing)?(?:: ${SPANS})?(?:\\. Files have been edited since its last run)?`;
const OUTCOME = `(?:passed|failed|gave no clear outcome \\(unknown\\)) on ${DAY}(?: \\([\\d,]+ tests?\\))?(?:\\. Flaky: it flipped (?:once|\\d+ times) with no edit between)?`;
export const STATUS_LINE = new RegExp(`^${SPAN} (?:${FAILING}|${OUTCOME}|on ${DAY}:(?: ${SPANS})?)`);
/** Captures the id and the event. */
export const GUARDRAIL_END = / \(([a-z]+-\w+), \d+x, event (\w{20,30})\)(?!.*x, event )/;

const day = (at: string): string => at.slice(0, 10);

/** An agent copies the commands that it is shown, so whatever may load other code is left out. */
function nameOf({ command, dir }: CheckSummary): string {
  return code(clip(typedAtRoot({ command: harmlessPart(command), dir: isOwnFolder(dir) ? dir : '…' }), 140));
}

function failingLine(check: CheckSummary): string {
  const { failingSince = '', failed, failing = [] } = check;
  const names =
    failing.length > 0
      ? `: ${listed(
          failing.map((name) => code(clip(name, 80))),
          3,
        )}`
      : '';
  return `${nameOf(check)} has failed since ${day(failingSince)} ${failingSince.slice(11, 16)} UTC${failed ? `, ${grouped(failed)} failing` : ''}${names}${check.editedSince ? '. Files have been edited since its last run' : ''}`;
}

function checkLine(check: CheckSummary): string {
  const { outcome, passed, at, flips } = check;
  const result = outcome === 'unknown' ? 'gave no clear outcome (unknown)' : outcome;
  const flaky = flips > 0 ? `. Flaky: it flipped ${flips === 1 ? 'once' : `${flips} times`} with no edit between` : '';
  return `${nameOf(check)} ${result} on ${day(at)}${outcome === 'passed' && passed ? ` (${plural(passed, 'test')})` : ''}${flaky}`;
}

export function guardrailLine({ id, text, count, evidence }: Guardrail): string {
  return `${text} (${id}, ${count}x, event ${evidence.at(-1)})`;
}

interface Section {
  title: string;
  lines: string[];
  /** Lines that it gets before any section gets more. */
  share: number;
  most: number;
}

function sectionsOf({ checks, guardrails, unverified }: Lessons): Section[] {
  const fresh = checks.filter((check) => check.fresh);
  // In a project with many checks, a partial run's failure is shown only until the next run of its kind.
  const isLatest = (check: CheckSummary): boolean =>
    !fresh.some(({ kind, at, event }) => kind === check.kind && at + event > check.at + check.event);
  const failing = fresh.filter(
    (check) => check.failingSince && (!check.narrow || fresh.length <= FEW_CHECKS || isLatest(check)),
  );
  const others = fresh.filter((check) => check.flips > 0 || (!check.failingSince && check.outcome !== 'failed'));
  const wide = others.filter((check) => check.flips > 0 || (!check.narrow && check.outcome === 'passed'));
  const usual = wide.filter((check) => check.flips > 0 || check.runs > 1);
  // One-off runs are listed only until the project has enough regular checks.
  const listedChecks = (usual.length >= USUAL_CHECKS ? usual : fresh.length > FEW_CHECKS ? wide : others).sort(
    (a, b) => Number(b.flips > 0) - Number(a.flips > 0),
  );
  const changes = unverified.map(
    ({ intent, at, files }) =>
      `${code(intent)} on ${day(at)}: ${listed(
        files.toReversed().map((file) => code(clip(file, 80))),
        3,
      )}`,
  );
  return [
    { title: TITLES.failing, lines: failing.map(failingLine), share: 3, most: 6 },
    { title: TITLES.guardrails, lines: guardrails.map(guardrailLine), share: 10, most: 40 },
    { title: TITLES.unchecked, lines: changes, share: 3, most: 6 },
    { title: TITLES.checks, lines: listedChecks.map(checkLine), share: 4, most: 8 },
  ];
}

/** The generated part, the most useful first. Empty when there is nothing to say. */
export function renderLessons(lessons: Lessons): string {
  const sections = sectionsOf(lessons).map((section) => ({ ...section, shown: 0 }));
  let room = MAX_BODY_BYTES;
  for (const limit of ['share', 'most'] as const) {
    for (const section of sections) {
      for (const line of section.lines.slice(section.shown, section[limit])) {
        const bytes = Buffer.byteLength(line) + 3;
        if (bytes > room) break;
        room -= bytes;
        section.shown++;
      }
    }
  }
  const parts = sections
    .filter(({ shown }) => shown > 0)
    .map(({ title, lines, shown }) => `## ${title}\n\n- ${lines.slice(0, shown).join('\n- ')}`);
  const left = sections.some(({ title, lines, shown }) => title !== TITLES.checks && shown < lines.length);
  return [...parts, ...(left ? [MORE] : [])].join('\n\n');
}
