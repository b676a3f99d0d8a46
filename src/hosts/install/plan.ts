import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { encodedLike, readText, unlessMissing, writeAtomic } from '../../platform/files.js';
import { ignoredAmong, isTracked } from '../../platform/git.js';
import { groupBy } from '../../platform/lists.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { findRepository } from '../../platform/repository.js';
import { sha256 } from '../../platform/sha256.js';
import { splitLines } from '../../platform/text.js';
import { JsonEdit } from './json-edit.js';
import { CLI_PATH, HOOK_PATH } from './package-files.js';
import type { FileReceipt, Step, Written } from './receipt.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export interface Change {
  /** From the project's root. */
  file: string;
  action: 'created' | 'updated' | 'removed';
}

export interface Pending {
  file: string;
  path: string;
  /** Undefined if there is no file yet. */
  text: string | undefined;
  planned: string;
  /** Wholly ours, and so different in each release. */
  isGenerated: boolean;
}

/** False for local state and generated files, which are of no concern to the person. */
export function isVisible(file: string): boolean {
  return !/(^|\/)(\.git|\.local|\.orchestration\/schemas)\//.test(file);
}

/** The files that `init` will write. Nothing is written until all have been read and merged without an error. */
export class Plan {
  /** What the person should know or do. */
  readonly notes: string[] = [];
  private readonly texts = new Map<string, string>();
  private readonly steps: { path: string; step: Step; changed: boolean }[] = [];

  constructor(readonly project: Project) {}

  /** The top of the work tree, or the project's root without git. */
  get top(): string {
    return this.project.repository?.top ?? this.project.root;
  }

  /** The top of the work tree that holds `path`, which may be the main checkout's. */
  private topOf(path: string): string {
    const other = findRepository(dirname(path));
    return other && other.commonDir === this.project.repository?.commonDir ? other.top : this.top;
  }

  label(path: string): string {
    return toPosix(relative(this.project.root, path));
  }

  read(path: string): string | undefined {
    return this.texts.get(path) ?? readText(path, MAX_FILE_BYTES, this.label(path));
  }

  write(path: string, text: string): void {
    if (this.read(path) !== text) this.texts.set(path, text);
  }

  create(path: string, text: string): void {
    if (this.read(path) === undefined) this.write(path, text);
  }

  /** A file that is wholly ours. Unless git tracks it, git is told to leave it alone. */
  own(path: string, text: string): void {
    this.steps.push({ path, step: { kind: 'file' }, changed: true });
    this.write(path, text);
    if (!this.isTracked(path)) this.exclude(path);
  }

  /**
   * Our part of a person's text file, between two markers. `comment` makes a line a comment there.
   * `endsInline` puts the second marker on our last line, so that nothing can be inserted before it.
   */
  block(path: string, text: string, comment: (line: string) => string, endsInline: boolean = false): void {
    const [begin, end] = [comment('orch: begin'), comment('orch: end')];
    this.steps.push({ path, step: { kind: 'block', begin, end }, changed: true });
    const held = this.read(path) ?? '';
    const eol = held.includes('\r\n') ? '\r\n' : '\n';
    const ours = [begin, ...splitLines(text.trimEnd())].join(eol) + (endsInline ? ' ' : eol) + end;
    const [from, to] = [held.indexOf(begin), held.indexOf(end)];
    if (from >= 0 && to > from) this.write(path, held.slice(0, from) + ours + held.slice(to + end.length));
    else
      this.write(path, `${held}${held === '' ? '' : eol}${held.endsWith('\n') || held === '' ? '' : eol}${ours}${eol}`);
  }

  editJson(path: string, edit: (json: JsonEdit) => void): void {
    const json = new JsonEdit(this.read(path), this.label(path));
    edit(json);
    this.steps.push(...json.steps.map((noted) => ({ path, ...noted })));
    this.write(path, json.text);
  }

  /** Appends the lines that a file lacks, and takes out those in `unwanted`. */
  editLines(path: string, wanted: readonly string[], unwanted: readonly string[] = []): void {
    const text = this.read(path) ?? '';
    const eol = text.includes('\r\n') ? '\r\n' : '\n';
    const held = text === '' ? [] : splitLines(text.replace(/\r?\n$/, ''));
    const kept = held.filter((line) => !unwanted.includes(line.trim()));
    const added = wanted.filter((line) => !kept.some((other) => other.trim() === line));
    this.steps.push({ path, step: { kind: 'lines', lines: added }, changed: added.length > 0 });
    if (added.length > 0 || kept.length < held.length) this.write(path, [...kept, ...added, ''].join(eol));
  }

  isTracked(path: string): boolean {
    return this.project.repository !== undefined && isTracked(this.topOf(path), path);
  }

  /** Whether git tracks a file, or would add one that `init` has not made local, as it does before `git init`. */
  isShared(path: string): boolean {
    if (this.isTracked(path)) return true;
    const text = this.read(path);
    const isLocal = [HOOK_PATH, CLI_PATH].some((script) => text?.includes(JSON.stringify(script).slice(1, -1)));
    const untracked = this.project.repository !== undefined && text !== undefined && !isLocal;
    const top = this.topOf(path);
    return untracked && ignoredAmong(top, [toPosix(relative(top, path))]).length === 0;
  }

  /** Has this clone's git ignore a path, on every branch, with no tracked file saying so. */
  exclude(path: string, excluded: boolean = true): void {
    const { repository } = this.project;
    if (!repository) return;
    const line = [`/${toPosix(relative(this.topOf(path), path)).replace(/[\\*?[]/g, '\\$&')}`];
    this.editLines(join(repository.commonDir, 'info', 'exclude'), excluded ? line : [], excluded ? [] : line);
  }

  /** The files that would change. */
  pending(): Pending[] {
    return [...this.texts].map(([path, planned]) => {
      const file = this.label(path);
      const isOwn = this.steps.some((noted) => noted.path === path && noted.step.kind === 'file');
      return { file, path, text: readText(path, MAX_FILE_BYTES), planned, isGenerated: isOwn || !isVisible(file) };
    });
  }

  /** Every file that the plan concerns, with its `text` now and as `planned`, and all steps whether needed or not. */
  intended(): (FileReceipt & { text: string; planned: string })[] {
    return [...groupBy(this.steps, ({ path }) => path)].map(([path, steps]) => ({
      file: this.label(path),
      original: null,
      steps: steps.map(({ step }) => (step.kind === 'set' ? { kind: 'set', path: step.path } : step)),
      text: readText(path, MAX_FILE_BYTES) ?? '',
      planned: this.read(path) ?? '',
    }));
  }

  apply(): (Change & Written)[] {
    return [...this.texts].map(([path, text]) => {
      const before = unlessMissing(() => readFileSync(path));
      const bytes = encodedLike(before, text);
      writeAtomic(realPath(path), bytes);
      return {
        file: this.label(path),
        action: before ? 'updated' : 'created',
        original: before?.toString('base64') ?? null,
        found: before && sha256(before),
        written: sha256(bytes),
        steps: this.steps.filter((noted) => noted.path === path && noted.changed).map(({ step }) => step),
      };
    });
  }
}
