/** Shows a person, once, whatever came by git that would instruct their agent, and each lesson that waits for them. */
import { firstTime } from '../../engine/faults.js';
import type { Context } from '../../engine/feature.js';
import { checkoutStamp } from '../../platform/git-head.js';
import { unique } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { grouped, plural, splitLines } from '../../platform/text.js';
import { LESSONS, type Lessons } from './derive.js';
import { readNotes } from './file.js';
import { addToKnown, digestOf, digestOfLesson, readKnown } from './known.js';
import { foreignLessons, foreignNotes, plainLine } from './origin.js';
import { linkWarnings } from './refresh.js';
import { inFull, quoted } from './terms.js';
import { waitingLessons } from './waiting.js';
import { type Lesson, WRITTEN, type Written } from './written.js';

const MOST_SHOWN = 8;

function notice<Item>(lead: string, items: readonly Item[], lineOf: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, MOST_SHOWN).map(lineOf);
  if (lines.length < items.length)
    lines.push(`and ${grouped(items.length - lines.length)} more: run "orch lessons --all"`);
  return [`orch: ${lead}\n- ${lines.join('\n- ')}`];
}

function lessonLine(lesson: Lesson, written: Written): string {
  const [text, ...terms] = inFull(lesson, written);
  return [`${text} (${lesson.id})`, ...terms].join('\n  ');
}

function waitingNews(project: Project, known: ReadonlySet<string>, lessons: Lessons, written: Written): string[] {
  const markOf = ({ id }: Lesson): string => digestOf(`waits ${id}`);
  const untold = waitingLessons(written, lessons).filter((lesson) => !known.has(markOf(lesson)));
  if (untold.length > 0) addToKnown(project, untold.map(markOf));
  return notice(
    `${plural(untold.length, 'lesson waits', 'lessons wait')} for you. Nothing is told to agents or enforced until you accept it.`,
    untold,
    (lesson) =>
      [
        ...inFull(lesson, written),
        `Run "orch lessons accept ${lesson.id}", or drop it with "orch lessons retire ${lesson.id}".`,
      ].join('\n  '),
  );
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
  const derived = store.aggregate(LESSONS, firstTime(project, arrived) ? 'quick' : 'last');
  const { guardrails } = derived;
  const notes = linesOfNotes(project);
  const newLessons = guardrails.filter((lesson) => !known.has(digestOfLesson(lesson, written)));
  const newNotes = notes.filter((line) => !known.has(digestOf(line)));
  const links = linkWarnings(project).filter((warning) => !attending || firstTime(project, warning));
  const warnings = links.map((warning) => `orch: ${warning}`);
  const waiting = attending ? waitingNews(project, known, derived, written) : [];
  if (newLessons.length + newNotes.length === 0) return [...warnings, ...waiting];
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
    ...waiting,
  ];
}
