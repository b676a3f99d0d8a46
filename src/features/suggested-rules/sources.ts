/** Where drafts come from: instruction files, the lessons' notes, and the lessons themselves. */
import type { Engine } from '../../engine/engine.js';
import { gitLines } from '../../platform/git.js';
import { splitLines } from '../../platform/text.js';
import { LESSONS } from '../lessons/derive.js';
import { linkTo, NOTES_FILE } from '../lessons/file.js';
import type { CommandGuardrail } from '../lessons/fixes.js';
import { WRITTEN, writtenId } from '../lessons/written.js';
import { type Draft, draftsIn } from './drafts.js';
import { commandsNamedBy, matchingFor } from './forbidden-commands.js';
import { type InstructionFile, readInstructions } from './instruction-files.js';

export interface SourcedDraft extends Draft {
  /** `AGENTS.md:12` or `lesson ID`. */
  place: string;
  /** The line that stands there. */
  quote: string;
  /** From one person's file, so its rule is theirs alone. */
  isLocal?: boolean;
}

function fromFile({ path, text }: InstructionFile, files: readonly string[]): SourcedDraft[] {
  const lines = splitLines(text);
  return draftsIn(text, files).map((draft) => ({
    ...draft,
    place: `${path}:${draft.line}`,
    quote: lines[draft.line - 1]?.trim() ?? '',
    isLocal: /\.local\.md$/i.test(path),
  }));
}

/** A command that keeps failing, unless what it lacks is a flag or the right folder, which no rule can say. */
function fromFailures({ trigger, text }: CommandGuardrail): Draft[] {
  if (!trigger || trigger.dir !== undefined || trigger.lacks.length > 0) return [];
  const works = /use `([^`]+)`\.$/.exec(text)?.[1];
  const shown = new Set(trigger.starts.slice(0, 1));
  const subjects = commandsNamedBy([...trigger.starts, ...trigger.has].join(' '), { isRun: true, shown }).filter(
    (command) => works && matchingFor(command, [works], false) === 'any',
  );
  return subjects.length > 0 ? [{ trigger: 'run', subjects, text }] : [];
}

/** Only lessons that are in force: none that is retired, or that waits for a person. */
function fromLessons({ store }: Engine, files: readonly string[]): SourcedDraft[] {
  const typed = new Map(store.aggregate(WRITTEN).added.map((one) => [writtenId(one), one.text]));
  return store.aggregate(LESSONS).guardrails.flatMap((lesson) => {
    const written = typed.get(lesson.id);
    const drafts: Draft[] = written ? draftsIn(written, files) : fromFailures(lesson);
    return drafts.map((draft) => ({ ...draft, place: `lesson ${lesson.id}`, quote: written ?? lesson.text }));
  });
}

export function allDrafts(
  engine: Engine,
  instructionFiles: readonly string[],
  skip: (why: string) => void,
): SourcedDraft[] {
  const { project } = engine;
  const files = gitLines(project.root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const names = [...instructionFiles, ...(linkTo(project, NOTES_FILE) ? [] : [NOTES_FILE])];
  return [
    ...readInstructions(project, names, skip).flatMap((file) => fromFile(file, files)),
    ...fromLessons(engine, files),
  ];
}
