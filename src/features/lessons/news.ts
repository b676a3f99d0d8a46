/** Shows a person, once, whatever came by git that would instruct their agent. */
import { firstTime } from '../../engine/faults.js';
import type { Context } from '../../engine/feature.js';
import { checkoutStamp } from '../../platform/git-head.js';
import { unique } from '../../platform/lists.js';
import { code, prose } from '../../platform/markdown.js';
import type { Project } from '../../platform/project.js';
import { clip, grouped, plural, splitLines } from '../../platform/text.js';
import { LESSONS } from './derive.js';
import { readNotes } from './file.js';
import type { Guardrail } from './guardrail.js';
import { addToKnown, digestOf, digestOfLesson, readKnown } from './known.js';
import { foreignLessons, foreignNotes, plainLine } from './origin.js';
import { linkWarnings } from './refresh.js';
import { WRITTEN, type Written } from './written.js';

const MOST_SHOWN = 8;
/** As long as an event's text can be in UTF-16, so that no lesson is cut. */
const MOST_CHARS = 1000;

/** Neither a terminal nor a chat that shows Markdown acts on it. */
const quoted = (text: string): string => code(clip(text, MOST_CHARS));

function notice<Item>(lead: string, items: readonly Item[], lineOf: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, MOST_SHOWN).map(lineOf);
  if (lines.length < items.length)
    lines.push(`and ${grouped(items.length - lines.length)} more: run "orch lessons --all"`);
  return [`orch: ${lead}\n- ${lines.join('\n- ')}`];
}

function lessonLine({ id, text }: Guardrail, { added }: Written): string {
  const typed = added.find((one) => prose(one.text) === text)?.text;
  return `${typed === undefined ? text : quoted(typed)} (${id})`;
}

/** Notes that cannot be read are a fault, which the briefing reports. It must not hide the lessons. */
function linesOfNotes(project: Project): string[] {
  try {
    return unique(splitLines(readNotes(project)).map(plainLine)).filter((line) => /[\p{L}\p{N}\p{Cf}]/u.test(line));
  } catch {
    return [];
  }
}

/** With nobody `attending`, the news is kept for a session that has a person. */
export function newsFor({ project, store }: Context, attending: boolean): string[] {
  const known = new Set(readKnown(project));
  const written = store.aggregate(WRITTEN);
  // Deriving the lessons anew is worth a prompt's wait only if something may have come by git.
  const arrived = digestOf(JSON.stringify([checkoutStamp(project.repository), written.added, [...written.rulings]]));
  const { guardrails } = store.aggregate(LESSONS, firstTime(project, arrived) ? 'quick' : 'last');
  const notes = linesOfNotes(project);
  const newLessons = guardrails.filter((lesson) => !known.has(digestOfLesson(lesson, written)));
  const newNotes = notes.filter((line) => !known.has(digestOf(line)));
  const links = linkWarnings(project).filter((warning) => !attending || firstTime(project, warning));
  const warnings = links.map((warning) => `orch: ${warning}`);
  if (newLessons.length + newNotes.length === 0) return warnings;
  const [lessons, lines] = [foreignLessons(project, newLessons, written), foreignNotes(project, newNotes)];
  if (attending)
    addToKnown(project, [...guardrails.map((lesson) => digestOfLesson(lesson, written)), ...notes.map(digestOf)]);
  return [
    ...warnings,
    ...notice(
      `your agent is told ${plural(lessons.length, 'lesson')} from outside this clone. "orch lessons retire ID" takes one out.`,
      lessons,
      (lesson) => lessonLine(lesson, written),
    ),
    ...notice(
      `your agent is told ${plural(lines.length, 'new line')} of lessons/notes.md that came by git.`,
      lines,
      quoted,
    ),
  ];
}
