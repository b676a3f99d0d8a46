import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { encodedLike, readText, unlessMissing, writeAtomic } from '../../platform/files.js';
import { ignoreLine } from '../../platform/git-exclude.js';
import { parseOrUndefined } from '../../platform/json.js';
import { groupBy } from '../../platform/lists.js';
import { isLocalOnly as isLocalOnlyHere } from '../../platform/local-only.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { sha256 } from '../../platform/sha256.js';
import { splitLines } from '../../platform/text.js';
import { styleFor } from './formatters.js';
import { canHide, ignores, placeOf } from './git-view.js';
import { JsonEdit } from './json-edit.js';
import { printJsonFile } from './json-layout.js';
import { isCommittedLink, Obstacle, obstacleTo, readOnlyObstacle } from './obstacles.js';
import { CLI_PATH, HOOK_PATH } from './package-files.js';
import { type FileReceipt, readReceipt, type Step, type Written } from './receipt.js';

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

/** Git would see the change, in a project that is to stay out of its sight. */
export class WouldShow extends Obstacle {}

/** A formatter may have wrapped a block anew, and an earlier release put no marks for one in it. */
const wordsOf = (block: string): string => block.replace(/<!-- prettier-ignore-\w+ -->|\s/g, '');

/** The files that `init` will write. Nothing is written until all have been read and merged without an error. */
export class Plan {
  /** What the person should know or do. */
  notes: string[] = [];
  /** The paths that git is told to ignore. */
  hidden: Set<string> = new Set();
  private texts = new Map<string, string>();
  private steps: { path: string; step: Step; changed: boolean }[] = [];
  private readonly obstacles = new Map<string, Obstacle | undefined>();

  constructor(
    readonly project: Project,
    /** Git is to see nothing of it. */
    readonly isLocalOnly: boolean = isLocalOnlyHere(project),
  ) {}

  /** The top of the work tree, or the project's root without git. */
  get top(): string {
    return this.project.repository?.top ?? this.project.root;
  }

  label(path: string): string {
    return toPosix(relative(this.project.root, path));
  }

  /** Why the plan may neither read nor write a path. */
  obstacleTo(path: string): Obstacle | undefined {
    if (!this.obstacles.has(path)) this.obstacles.set(path, obstacleTo(this.project, path));
    return this.obstacles.get(path);
  }

  /** Adds all that `part` plans, or nothing of it if it meets an obstacle. */
  attempt(part: () => void): Obstacle | undefined {
    const before = {
      notes: [...this.notes],
      hidden: new Set(this.hidden),
      texts: new Map(this.texts),
      steps: [...this.steps],
    };
    try {
      part();
      for (const [path, text] of this.texts) if (before.texts.get(path) !== text) this.checkWrite(path);
      return undefined;
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      Object.assign(this, before);
      return error;
    }
  }

  private checkWrite(path: string): void {
    if (this.isLocalOnly && !this.hidden.has(path) && placeOf(this.project, path))
      throw new WouldShow(
        `git would see a change to ${this.label(path)}`,
        'Run "orch init --user", which needs no such file.',
      );
    const readOnly = readOnlyObstacle(path);
    if (readOnly) throw readOnly;
  }

  read(path: string): string | undefined {
    const obstacle = this.obstacleTo(path);
    if (obstacle) throw obstacle;
    return this.texts.get(path) ?? readText(path, MAX_FILE_BYTES, this.label(path));
  }

  write(path: string, text: string): void {
    if (this.read(path) !== text) this.texts.set(path, text);
  }

  create(path: string, text: string): void {
    if (this.read(path) === undefined) this.write(path, text);
  }

  /** A file that is wholly ours. Where it can be, git is told to leave it alone. */
  own(path: string, text: string): void {
    if (isCommittedLink(this.project, path))
      throw new Obstacle(`${this.label(path)} is a committed link, whose target would be lost`, 'Delete it.');
    this.steps.push({ path, step: { kind: 'file' }, changed: true });
    this.write(path, text.replaceAll('\n', styleFor(this.project, path).eol));
    if (this.canHide(path)) this.exclude(path);
  }

  /**
   * Our part of a person's text file, between two markers. `comment` makes a line a comment there.
   * `endsInline` puts the second marker on our last line, so that nothing can be inserted before it.
   */
  block(path: string, text: string, comment: (line: string) => string, endsInline: boolean = false): void {
    const [begin, end] = [comment('orch: begin'), comment('orch: end')];
    this.steps.push({ path, step: { kind: 'block', begin, end }, changed: true });
    const held = this.read(path) ?? '';
    const eol = held === '' ? styleFor(this.project, path).eol : held.includes('\r\n') ? '\r\n' : '\n';
    const ours = [begin, ...splitLines(text.replace(/\n$/, ''))].join(eol) + (endsInline ? ' ' : eol) + end;
    const [from, to] = [held.indexOf(begin), held.indexOf(end)];
    const isProse = begin.startsWith('<!--');
    if (isProse && from >= 0 && wordsOf(held.slice(from, to + end.length)) === wordsOf(ours)) return;
    if (from >= 0 && to > from) this.write(path, held.slice(0, from) + ours + held.slice(to + end.length));
    else
      this.write(path, `${held}${held === '' ? '' : eol}${held.endsWith('\n') || held === '' ? '' : eol}${ours}${eol}`);
  }

  editJson(path: string, edit: (json: JsonEdit) => void): void {
    const json = new JsonEdit(this.read(path), this.label(path), styleFor(this.project, path));
    edit(json);
    this.steps.push(...json.steps.map((noted) => ({ path, ...noted })));
    this.write(path, json.text);
  }

  /** Lays out the local JSON files that `init` once created anew, for a formatter that came later. */
  restyle(): void {
    const created = readReceipt(this.project).files.filter(({ original }) => original === null);
    for (const path of this.hidden) {
      if (!path.endsWith('.json') || !created.some(({ file }) => file === this.label(path))) continue;
      const value = parseOrUndefined(this.read(path) ?? '');
      if (value) this.write(path, printJsonFile(value, styleFor(this.project, path)));
    }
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

  /** False for a file that git tracks, or that a rule of the team's keeps it from ignoring. */
  canHide(path: string): boolean {
    const place = placeOf(this.project, path);
    return !place || canHide(place);
  }

  /** Whether git cannot be kept from a file, or would add one that `init` has not made local, as before `git init`. */
  isShared(path: string): boolean {
    const text = this.read(path);
    if (!this.canHide(path)) return true;
    const isLocal = [HOOK_PATH, CLI_PATH].some((script) => text?.includes(JSON.stringify(script).slice(1, -1)));
    const place = placeOf(this.project, path);
    return place !== undefined && text !== undefined && !isLocal && !ignores(place);
  }

  /** Has this clone's git ignore a path, on every branch, with no tracked file saying so. */
  exclude(path: string, excluded: boolean = true): void {
    const { repository } = this.project;
    const place = placeOf(this.project, path);
    if (excluded) this.hidden.add(path);
    if (!repository || !place) return;
    const line = [ignoreLine(place.name)];
    this.editLines(join(repository.commonDir, 'info', 'exclude'), excluded ? line : [], excluded ? [] : line);
  }

  /** Lets git see a path again, unless it was the person who excluded it. */
  stopExcluding(path: string): void {
    const place = placeOf(this.project, path);
    const steps = readReceipt(this.project).files.flatMap((entry) => entry.steps);
    if (place && steps.some((step) => step.kind === 'lines' && step.lines.includes(ignoreLine(place.name))))
      this.exclude(path, false);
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
    const readOnly = [...this.texts.keys()].map(readOnlyObstacle).find(Boolean);
    if (readOnly) throw readOnly;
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
