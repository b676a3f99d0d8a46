/**
 * The values that events are made of. `npm run generate` turns these types, with their tags, into `schemas/`
 * and into the validators, so they are the format's one source of truth.
 */

/** @pattern ^[0-7][0-9A-HJKMNP-TV-Z]{25}$ */
export type Ulid = string;

/**
 * UTC, to the millisecond.
 * @pattern ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
 */
export type Timestamp = string;

/**
 * An id or a name. Secrets are masked.
 * @minLength 1
 * @maxLength 128
 */
export type Name = string;

/**
 * Free text. Secrets, e-mail addresses and absolute paths are masked.
 * @maxLength 500
 */
export type Text = string;

/**
 * Relative to the folder that holds `.orchestration`, with forward slashes.
 * @maxLength 500
 */
export type Path = string;

/** @maxItems 20 */
export type Paths = Path[];

/**
 * The first 12 hex digits of a SHA-256.
 * @pattern ^[0-9a-f]{12}$
 */
export type Hash = string;

/**
 * Stands for the paths, modes and contents of a work tree's files, outside `.orchestration`.
 * @pattern ^[0-9a-f]{32}$
 */
export type Fingerprint = string;

/**
 * @asType integer
 * @minimum 0
 */
export type Count = number;

export type Pattern = 'exploration' | 'implementation' | 'debugging' | 'refactoring';
export const PATTERNS: readonly Pattern[] = ['exploration', 'implementation', 'debugging', 'refactoring'];

export type Answer = 'yes' | 'no' | 'always' | 'never';
export const ANSWERS: readonly Answer[] = ['yes', 'no', 'always', 'never'];

/**
 * What a call does, whichever tool it uses. `write` gives a file's whole content and `edit` changes part of it;
 * `check` runs tests, a linter, a type checker or a build; `shell` is any other command.
 */
export type CallKind = 'lookup' | 'write' | 'edit' | 'check' | 'shell' | 'delegate' | 'other';

export function changesFiles(kind: CallKind | undefined): boolean {
  return kind === 'edit' || kind === 'write';
}

export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build';

export interface CheckRun {
  kind: CheckKind;
  command: Text;
  dir?: Path;
  outcome: 'passed' | 'failed' | 'unknown';
  passed?: Count;
  failed?: Count;
  /**
   * Names of failing tests.
   * @maxItems 5
   */
  failing?: Text[];
}

/** @maxItems 50 */
export type RuleItems = Text[];

/** An entry of `rules.yaml`, with its `id` as `name`. */
export interface ProposedRule {
  name: Name;
  run?: RuleItems;
  edit?: RuleItems;
  read?: RuleItems;
  commit?: RuleItems;
  stop?: true;
  exact?: true;
  adds?: RuleItems;
  branch?: RuleItems;
  unless_passed?: RuleItems;
  mode: 'deny' | 'ask' | 'warn';
  say?: Text;
}

/** Main context that delegating would keep free, in tokens: the middle half of likely outcomes. */
export interface Estimate {
  low: Count;
  high: Count;
}

/** Lines that a call wrote, counted from 1 in the file as the call left it. */
export interface LineRange {
  start: Count;
  end: Count;
  /** Of the lines, joined by line feeds. */
  hash: Hash;
  /**
   * Four characters for each line, by which blame finds those that outlive later edits. Left out past 1,000 lines.
   * @pattern ^([\w-]{4}){1,1000}$
   */
  marks?: string;
}

/** An ignored file has only its path. */
export interface FileChange {
  path: Path;
  /** Absent for a new file. */
  before?: Hash;
  /** Absent for a deleted file. */
  after?: Hash;
  /** @maxItems 30 */
  ranges?: LineRange[];
}

/** How a command was wrong for this project or machine, rather than finding something wrong with the code. */
export type EnvironmentFailure =
  | 'not-found'
  | 'missing-script'
  | 'bad-usage'
  | 'wrong-directory'
  | 'unmatched-glob'
  | 'permission'
  | 'missing-module'
  | 'rejected';
