/** The files at the two ends of a range. Paths are from the project's root. */
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type ConfigFile, requireConfig } from '../../engine/config-file.js';
import { InputError } from '../../platform/errors.js';
import { statOf } from '../../platform/files.js';
import { fingerprintOfCommit, type Listing, listCommit, listWorkTree } from '../../platform/fingerprint.js';
import { gitBytes, gitLines } from '../../platform/git.js';
import { lazy } from '../../platform/lists.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { shortHash } from '../../platform/sha256.js';
import { decode, grouped } from '../../platform/text.js';
import { type GitRange, readBlobs, TRACE_PATH } from '../../store/index.js';

/** As much as the hooks read of a file. */
const MAX_READ_BYTES = 4 * 1024 * 1024;

export class Contents {
  private readonly base: Listing | undefined;
  private readonly head: Listing | undefined;
  private readonly tip: Listing | undefined;
  private readonly baseEntries = lazy(() => new Set(this.base?.entries.values()));

  /** With `inWorkTree` the tip is the work tree, and otherwise the range's head. */
  constructor(
    private readonly project: Project,
    private readonly range: GitRange | undefined,
    readonly inWorkTree: boolean,
  ) {
    const top = project.repository?.top;
    if (!top || !range) return;
    this.base = listCommit(top, range.base);
    this.head = listCommit(top, range.head);
    this.tip = inWorkTree ? listWorkTree(top, { patient: true }) : this.head;
  }

  /** Undefined without git, and past the limits of a listing. */
  get fingerprint(): string | undefined {
    return this.tip?.fingerprint;
  }

  get isUnchanged(): boolean {
    return this.tip !== undefined && this.tip.fingerprint === this.base?.fingerprint;
  }

  /** Whether the tip has the path otherwise than the base. True where git cannot tell. */
  isChanged(path: string): boolean {
    return !this.base || !this.tip || this.entry(this.base, path) !== this.entry(this.tip, path);
  }

  /** The same for the range's commits alone. False where git cannot tell. */
  isCommitted(path: string): boolean {
    return !!this.base && !!this.head && this.entry(this.base, path) !== this.entry(this.head, path);
  }

  /** Whether the base has the same content under some name, as it does of a moved file. */
  isCopy(path: string): boolean {
    return this.baseEntries().has((this.tip && this.entry(this.tip, path)) ?? '');
  }

  has(path: string): boolean {
    return this.tip ? this.entry(this.tip, path) !== undefined : statOf(join(this.project.root, path)) !== undefined;
  }

  /** Undefined for a file that is missing or too large. */
  atTip(path: string): Buffer | undefined {
    if (!this.inWorkTree) return this.inCommit(this.range?.head, path);
    const isListed = this.tip ? this.entry(this.tip, path)?.startsWith('100') : !path.split(/[\\/]/).includes('..');
    const stats = isListed ? statOf(join(this.project.root, path)) : undefined;
    return stats?.isFile() && stats.size <= MAX_READ_BYTES ? readFileSync(join(this.project.root, path)) : undefined;
  }

  atBase(path: string): Buffer | undefined {
    return this.inCommit(this.range?.base, path);
  }

  /** As a change's `before` and `after` are. */
  hashesAtTip(paths: readonly string[]): Map<string, string> {
    const { tip } = this;
    const hashes = new Map<string, string>();
    if (tip && !this.inWorkTree) {
      const blobs = paths.flatMap((name) => {
        const id = /^100\d+ (\w+)/.exec(this.entry(tip, name) ?? '')?.[1];
        return id ? { id, name } : [];
      });
      for (const { name, bytes } of readBlobs(this.project, blobs)) hashes.set(name, shortHash(bytes));
      return hashes;
    }
    for (const path of paths) {
      const bytes = this.atTip(path);
      if (bytes) hashes.set(path, shortHash(bytes));
    }
    return hashes;
  }

  /**
   * Whether the tip has the files of the commit that first held an event, and no rebase or amend has remade that
   * commit. While it is still being made, as in its own hook, that holds for the work tree.
   */
  isAsWhenCommitted(event: string): boolean {
    const { root, repository } = this.project;
    if (!this.range || !repository) return false;
    const log = ['log', '--no-show-signature', '--format=%H %at %ct', `-S${event}`, this.range.head];
    const first = gitLines(root, [...log, `^${this.range.base}`, '--', TRACE_PATH]).at(-1);
    const [commit, authored, committed] = first?.split(' ') ?? [];
    if (!commit) return this.inWorkTree;
    return authored === committed && fingerprintOfCommit(repository.top, commit) === this.fingerprint;
  }

  /** What a file of `.orchestration` says at the tip. A broken one is bad input. */
  config<T>(file: ConfigFile<T>): T | undefined {
    if (this.inWorkTree || isLocalOnly(this.project)) return requireConfig(this.project, file);
    const path = `${ORCHESTRATION}/${file.name}`;
    const bytes = this.blob(this.range?.head, path);
    if (bytes && bytes.length > file.maxBytes)
      throw new InputError(`${path}: is ${grouped(bytes.length)} bytes; the limit is ${grouped(file.maxBytes)}`);
    return bytes && file.parse(decode(bytes));
  }

  /** The names in a folder of `.orchestration`, where `config` reads from a commit. */
  committedIn(folder: string): string[] {
    if (this.inWorkTree || !this.range || isLocalOnly(this.project)) return [];
    const listing = ['ls-tree', '-z', '--name-only', this.range.head, '--', `${ORCHESTRATION}/${folder}/`];
    return gitLines(this.project.root, listing).map((path) => posix.basename(path));
  }

  /** That of the submodule, for a path inside one. */
  private entry({ entries }: Listing, path: string): string | undefined {
    const key = Buffer.from(posix.join(this.project.prefix, path)).toString('latin1');
    for (let dir = posix.dirname(key); dir !== posix.dirname(dir); dir = posix.dirname(dir))
      if (entries.get(dir)?.startsWith('160000')) return entries.get(dir);
    return entries.get(key);
  }

  private blob(commit: string | undefined, path: string): Buffer | undefined {
    if (!commit || path.includes('\0')) return undefined;
    return gitBytes(this.project.root, ['cat-file', 'blob', `${commit}:./${path}`]);
  }

  private inCommit(commit: string | undefined, path: string): Buffer | undefined {
    const bytes = this.blob(commit, path);
    return bytes && bytes.length <= MAX_READ_BYTES ? bytes : undefined;
  }
}
