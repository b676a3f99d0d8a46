/** Tells what began in this clone from what came by git. Nothing that an event says of itself counts. */
import { git, gitLines } from '../../platform/git.js';
import type { Project } from '../../platform/project.js';
import { eventsRecordedHere } from '../../store/index.js';
import { LESSONS_FILE, NOTES_FILE } from './file.js';
import type { Guardrail } from './guardrail.js';
import { isWriting, type Written, writtenId } from './written.js';

/** How far back in the reflog a person's own commits are looked for. */
const MOST_OWN_COMMITS = 50;

/** Those of `lessons` that no person wrote here and no session here taught. One that needed a ruling is always among them. */
export function foreignLessons(project: Project, lessons: readonly Guardrail[], { rulings }: Written): Guardrail[] {
  const own = eventsRecordedHere(
    project,
    lessons.flatMap(({ evidence }) => evidence.slice(-1)),
  );
  return lessons.filter(({ id, kind, evidence }) => {
    const event = own.get(evidence.at(-1) ?? '');
    if (!event || rulings.has(id)) return true;
    return kind === 'written' && !(isWriting(event) && event.by === 'person' && writtenId(event) === id);
  });
}

/** A line of the notes, without its bullet and its spacing. */
export function plainLine(line: string): string {
  return line
    .replace(/\s+/g, ' ')
    .replace(/^ ?[-*+] /, '')
    .trim();
}

function addedBy(patch: readonly string[]): string[] {
  return patch.filter((line) => line.startsWith('+')).map((line) => plainLine(line.slice(1)));
}

/** The lines that `git commit` added to the notes here. A squashed merge is another's work. */
function committedHere({ root }: Project): string[] {
  const own = ['-g', '-E', '--grep-reflog=^commit( \\(initial\\))?: ', `-${MOST_OWN_COMMITS}`];
  const commits = gitLines(root, ['log', ...own, '--format=%H %s', '--', NOTES_FILE])
    .filter((line) => !line.includes('Squashed commit'))
    .map((line) => `${line.split(' ')[0]}\n`);
  return addedBy(gitLines(root, ['diff-tree', '--stdin', '--root', '-U0', '--', NOTES_FILE], commits.join('')));
}

/** Those of `lines` that git has not been given. A merge conflict has none. */
function unstaged({ root }: Project, lines: readonly string[]): string[] {
  const isUntracked = gitLines(root, ['ls-files', '--others', '--', NOTES_FILE]).includes(NOTES_FILE);
  const added = isUntracked ? lines : addedBy(gitLines(root, ['diff-files', '-0', '-U0', '--', NOTES_FILE]));
  if (added.length === 0) return [];
  // Text that a teammate typed into tracked lessons is moved to the notes here, but did not begin here.
  const tracked = plainLine(git(root, ['cat-file', 'blob', `:./${LESSONS_FILE}`]) ?? '');
  return added.filter((line) => !tracked.includes(line));
}

/** Those of the notes' plain `lines` that git does not show to have been typed here. */
export function foreignNotes(project: Project, lines: readonly string[]): string[] {
  if (lines.length === 0 || !project.repository) return [];
  const own = new Set([...unstaged(project, lines), ...committedHere(project)]);
  return lines.filter((line) => !own.has(line));
}
