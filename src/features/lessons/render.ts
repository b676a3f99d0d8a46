import { formOf } from '../../analysis/checks/form.js';
import type { CheckKind } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip, grouped, listed } from '../../platform/text.js';
import { isSameBranch } from '../recording/branch.js';
import type { CheckSummary } from './check-summary.js';
import type { Lessons } from './derive.js';
import type { Failure } from './failures.js';
import { type Guardrail, typedAtRoot } from './guardrail.js';
import { harmlessPart, isHarmlessCheck, isOwnFolder } from './harmless.js';

/** Leaves room, within 6,000 bytes, for the file's header, its footer and the lines about what was left out. */
const MAX_BODY_BYTES = 4900;

const TITLES = {
  failing: 'Failing now',
  guardrails: 'Guardrails',
  unchecked: 'Changed, and not checked since',
  checks: 'How this project is checked',
};
const KINDS: Record<CheckKind, string> = { test: 'Tests', lint: 'Lint', typecheck: 'Types', build: 'Build' };
const MORE = 'More did not fit: run `orch lessons --all`.';
export const BY_PATH = 'Some lessons apply only to certain paths: `orch lessons` lists them.';
export const FIXED_LINES = [...Object.values(TITLES), MORE, BY_PATH];

const day = (at: string): string => at.slice(0, 10);

/** Where the cut falls in a launcher, what it launches follows: `dotenv … vitest`. Otherwise nothing would say which check it is. */
function shortened(command: string): string {
  const shown = harmlessPart(command);
  const { job } = formOf(command);
  const isLost = shown !== command && !shown.includes(job.split(' ')[0] ?? '') && isHarmlessCheck({ command: job });
  return isLost ? `${shown} ${job}` : shown;
}

/** An agent copies the commands that it is shown, so whatever may load other code is left out. */
function nameOf({ command, dir }: CheckSummary): string {
  return code(clip(typedAtRoot({ command: shortened(command), dir: isOwnFolder(dir) ? dir : '…' }), 140));
}

function failingLine(check: CheckSummary, { since, failed, failing = [], editedSince }: Failure): string {
  const names =
    failing.length > 0
      ? `: ${listed(
          failing.map((name) => code(clip(name, 80))),
          3,
        )}`
      : '';
  return `${nameOf(check)} has failed since ${day(since)} ${since.slice(11, 16)} UTC${failed ? `, ${grouped(failed)} failing` : ''}${names}${editedSince ? '. Files have been edited since its last run' : ''}`;
}

/** The failures of one branch, and those whose branch is not known. Without git, that is all of them. */
export function failingLines({ checks }: Lessons, branch?: string): string[] {
  const isHere = (failure: Failure): boolean =>
    branch === undefined || failure.branch === undefined || isSameBranch(failure.branch, branch);
  return checks.flatMap((check) => {
    const failure = check.failures?.findLast(isHere);
    return failure ? failingLine(check, failure) : [];
  });
}

/** A line for each kind and folder, the root's first. */
function usualLines(checks: readonly CheckSummary[]): string[] {
  const named = ({ usual = '', flips }: CheckSummary): string =>
    `${code(usual)}${flips > 0 ? ' (flaky: its outcome changed with no edit between)' : ''}`;
  const usual = checks.filter((check) => check.usual).sort((a, b) => b.runs - a.runs);
  return [...groupBy(usual, ({ dir = '' }) => dir)]
    .sort(([a], [b]) => Number(a !== '') - Number(b !== ''))
    .flatMap(([dir, here]) =>
      Object.entries(KINDS).flatMap(([kind, title]) => {
        const names = here.filter((check) => check.kind === kind).map(named);
        return names.length > 0 ? `${title}${dir && ` in ${code(clip(dir, 100))}`}: ${names.join(', ')}` : [];
      }),
    );
}

/** For a person at a terminal, who needs the id to accept or retire it. */
export function guardrailLine({ id, text }: Guardrail): string {
  return `${text} (${id})`;
}

interface Section {
  title: string;
  lines: string[];
  /** Lines that it gets before any section gets more. */
  share: number;
  most: number;
}

function sectionsOf(lessons: Lessons, branch?: string): Section[] {
  const { checks, guardrails, unverified } = lessons;
  const general = guardrails.filter(({ paths }) => !paths?.length).map(({ text }) => text);
  const changes = unverified.map(
    ({ intent, at, files }) =>
      `${code(intent)} on ${day(at)}: ${listed(
        files.toReversed().map((file) => code(clip(file, 80))),
        3,
      )}`,
  );
  return [
    { title: TITLES.failing, lines: failingLines(lessons, branch), share: 3, most: 6 },
    { title: TITLES.guardrails, lines: general, share: 10, most: 40 },
    { title: TITLES.unchecked, lines: changes, share: 3, most: 6 },
    { title: TITLES.checks, lines: usualLines(checks), share: 4, most: 10 },
  ];
}

/** The generated part for a reader on `branch`, the most useful first. Empty when there is nothing to say. */
export function renderLessons(lessons: Lessons, branch?: string): string {
  const sections = sectionsOf(lessons, branch).map((section) => ({ ...section, shown: 0 }));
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
