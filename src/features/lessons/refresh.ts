import { join } from 'node:path';
import type { Author } from '../../engine/feature.js';
import { writeAtomic } from '../../platform/files.js';
import { mayBeTracked } from '../../platform/git.js';
import { branchOf } from '../../platform/git-head.js';
import { unlinked } from '../../platform/links.js';
import { unique } from '../../platform/lists.js';
import { isCheckedOut, mayBeStashed, type Project } from '../../platform/project.js';
import type { Store } from '../../store/index.js';
import { DETACHED } from '../recording/branch.js';
import { hasOtherSource, saysTheSame, typedText } from './compare.js';
import type { Lessons } from './derive.js';
import { LESSONS } from './derive.js';
import {
  composeFile,
  joinLessons,
  LESSONS_FILE,
  linkTo,
  NOTES_FILE,
  readNotes,
  readSaved,
  withUnixEnds,
} from './file.js';
import { BY_PATH, failingLines, renderLessons } from './render.js';

export interface Refreshed {
  lessons: Lessons;
  /** For a model: without the file's header and footer. Empty when there is nothing to say. */
  body: string;
  /** The whole file as it should be. */
  text: string;
  /** How the file was found. A reformatted one is `current`, and an `edited` one holds text which a person typed. */
  found: 'current' | 'missing' | 'behind' | 'edited';
  written: boolean;
}

/** Undefined without git. */
export function checkedOutBranch({ repository }: Project): string | undefined {
  return repository && (/^refs\/heads\/(.+)/.exec(branchOf(repository))?.[1] ?? DETACHED);
}

/** The lessons and the notes together, for a model. */
export function bodyOf(project: Project, lessons: Lessons): string {
  return joinLessons(renderLessons(lessons, checkedOutBranch(project)), readNotes(project));
}

function compose(project: Project, lessons: Lessons, branch?: string): { body: string; text: string } {
  const [generated, notes] = [renderLessons(lessons, branch), readNotes(project)];
  // Some hosts read the whole file at every start, so it only points to the lessons that wait for their path.
  const pointer = lessons.guardrails.some(({ paths }) => paths?.length) ? BY_PATH : '';
  return {
    body: joinLessons(generated, notes),
    text: composeFile([generated, pointer].filter(Boolean).join('\n\n'), notes),
  };
}

/**
 * Whether `text` is right for some other branch, and hides no failure of this one. A tracked file gets here by a
 * merge, or by CI's detached checkout, and nobody could have written it for that.
 */
function isRightElsewhere(project: Project, lessons: Lessons, text: string, here?: string): boolean {
  const noBranch = '';
  if (String(failingLines(lessons, here)) !== String(failingLines(lessons, noBranch)) && here !== DETACHED)
    return false;
  const failing = lessons.checks.flatMap(({ failures = [] }) => failures.flatMap(({ branch }) => branch ?? []));
  return unique([noBranch, ...failing]).some((branch) => saysTheSame(text, compose(project, lessons, branch).text));
}

function mayWrite(project: Project, by: Author, hasTyped: boolean): boolean {
  if (by === 'nobody' || !isCheckedOut(project) || linkTo(project, LESSONS_FILE)) return false;
  if (hasTyped) return by === 'person' && !linkTo(project, NOTES_FILE);
  const { root } = project;
  return by === 'person' || (!mayBeTracked(project, LESSONS_FILE) && !mayBeStashed(project, join(root, LESSONS_FILE)));
}

function save(project: Project, file: string, text: string): void {
  writeAtomic(unlinked(project, join(project.root, file)), text);
}

function addToNotes(project: Project, typed: string): void {
  const saved = readSaved(project, NOTES_FILE) ?? '';
  const notes = withUnixEnds(saved).trimEnd();
  const text = `${notes ? `${notes}\n\n` : ''}${typed}\n`;
  save(project, NOTES_FILE, saved.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

/**
 * Updates `lessons/CLAUDE.md` if it changed. A `hook` skips a tracked or edited file. A `person` writes those too,
 * after moving typed text to the notes. `nobody` writes nothing, and only judges the file.
 */
export function writeLessons(project: Project, lessons: Lessons, by: Author): Refreshed {
  const branch = checkedOutBranch(project);
  let fresh = compose(project, lessons, branch);
  const saved = readSaved(project, LESSONS_FILE);
  const existing = withUnixEnds(saved ?? '');
  if (existing === fresh.text) return { lessons, ...fresh, found: 'current', written: false };
  const isCurrent =
    saysTheSame(existing, fresh.text) || (by === 'nobody' && isRightElsewhere(project, lessons, existing, branch));
  const { guardrails, pending, retired } = lessons;
  const typed = isCurrent ? '' : typedText(existing, fresh.text, [...guardrails, ...pending, ...retired]);
  const found = isCurrent ? 'current' : typed ? 'edited' : saved === undefined ? 'missing' : 'behind';
  const isDue = !isCurrent || hasOtherSource(existing, fresh.text);
  if (!isDue || !mayWrite(project, by, typed !== '')) return { lessons, ...fresh, found, written: false };
  if (typed) {
    addToNotes(project, typed);
    fresh = compose(project, lessons, branch);
  }
  save(project, LESSONS_FILE, fresh.text);
  return { lessons, ...fresh, found, written: true };
}

/** `writeLessons`, with the lessons of the ledger as it is now. */
export function refreshLessons(store: Store, by: Author): Refreshed {
  return writeLessons(store.project, store.aggregate(LESSONS), by);
}

/** A sentence for each symbolic link that stands in the place of a lessons file. */
export function linkWarnings(project: Project): string[] {
  const [notes, file] = [linkTo(project, NOTES_FILE), linkTo(project, LESSONS_FILE)];
  const warning = (link: string, result: string): string =>
    `${link} is a symbolic link, which orch does not follow, so ${result}. Replace it or delete it.`;
  if (notes && notes === file) return [warning(notes, 'the notes are left out and no lessons file is written')];
  return [
    ...(notes ? [warning(notes, 'the notes are left out')] : []),
    ...(file ? [warning(file, 'it is not written')] : []),
  ];
}
