/** The events that outlive their session. */
import type { Decided } from './envelope.js';
import type { Person } from './person.js';
import type { Count, Name, Paths, Pattern, ProposedRule, Text, Ulid } from './values.js';

export interface PreferenceSet extends Decided {
  type: 'preference.set';
  pattern: Pattern;
  action: 'always' | 'never';
}

export interface PreferenceCleared extends Decided {
  type: 'preference.cleared';
  pattern: Pattern;
}

/** One person's preference, which outranks the project's for them. Revisions count for each person and pattern. */
export interface PreferenceChosen extends Omit<Decided, 'v'> {
  v: 2;
  type: 'preference.chosen';
  person: Person;
  pattern: Pattern;
  /** Absent when they cleared it, so that the project's holds again. */
  action?: 'always' | 'never';
}

/** An agent's lesson stays out of the file until a person accepts it. */
export interface LessonAdded extends Decided {
  type: 'lesson.added';
  text: Text;
  by: 'person' | 'agent';
}

/** A lesson with paths or a rule. One with neither is a `lesson.added`, which release 1 reads too. */
export interface LessonWritten extends Omit<LessonAdded, 'v' | 'type'> {
  v: 2;
  type: 'lesson.written';
  /** Globs. The lesson is told when an agent first touches such a path. */
  paths?: Paths;
  /** It enforces nothing. Accepting the lesson copies it into `rules.yaml`. */
  rule?: ProposedRule;
}

export interface LessonRuled extends Decided {
  type: 'lesson.accepted' | 'lesson.retired';
  lesson: Name;
}

/** Readers apply it to any copy of these events that turns up later, from another branch or clone. */
export interface LedgerPurged extends Decided {
  type: 'ledger.purged';
  mode: 'remove' | 'mask';
  /** @maxItems 200 */
  events: { id: Ulid; session?: Name; seq?: Count }[];
}

export type Decision =
  PreferenceSet | PreferenceCleared | PreferenceChosen | LessonAdded | LessonWritten | LessonRuled | LedgerPurged;
