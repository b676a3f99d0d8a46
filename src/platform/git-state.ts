import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitBytes } from './git.js';
import { WITHOUT_LEDGER } from './git-changes.js';
import { indexBytes } from './git-index.js';
import { hasPseudoRef } from './git-refs.js';
import { lazy, unique } from './lists.js';
import type { Repository } from './repository.js';
import { shortHash } from './sha256.js';

const TIMEOUT_MS = 5000;
/** About 20,000 files. */
const SMALL_INDEX_BYTES = 2 * 1024 * 1024;

/** The file that marks each operation as stopped half-way. `am` comes first, since a rebase may use its folder. */
const MARKING_FILES = [
  ['am', 'rebase-apply/applying'],
  ['rebase', 'rebase-apply'],
  ['rebase', 'rebase-merge'],
  ['merge', 'MERGE_HEAD'],
] as const;

/** These marks are refs, which need not be files. */
const MARKING_REFS = [
  ['cherry-pick', 'CHERRY_PICK_HEAD'],
  ['revert', 'REVERT_HEAD'],
] as const;

const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

function unquoted(name: string): string {
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\(.)/g, (_, one: string) => ESCAPES[one] ?? one) : name;
}

/** What is uncommitted in one work tree. Paths are from its top. It only reads, and a git that fails lists nothing. */
export class GitState {
  readonly top: string;

  /** The two letters of `git status --short` for each changed or untracked file. Undefined when git fails. */
  readonly status = lazy((): Map<string, string> | undefined => {
    const options = ['--porcelain', '-z', '-uall', '--no-renames', '--ignore-submodules'];
    const lines = this.fields('status', ...options, '--', WITHOUT_LEDGER);
    const letters = new Map<string, string>();
    // After `git rm --cached` a file is listed twice, and the untracked line comes last.
    for (const line of lines ?? []) letters.set(line.slice(3), line.slice(0, 2));
    return lines && letters;
  });

  /** Files with a conflict, and while its operation goes on also those whose resolution is staged. */
  readonly conflicts = lazy((): string[] => {
    const lines = this.fields('ls-files', '-z', '--unmerged', ...(this.operation ? ['--resolve-undo'] : [])) ?? [];
    return unique(lines.map((line) => line.slice(line.indexOf('\t') + 1)));
  });

  constructor(private readonly repository: Repository) {
    this.top = repository.top;
  }

  /** The git command that waits for `--continue` or `--abort`. */
  get operation(): string | undefined {
    const { repository } = this;
    const marked =
      MARKING_FILES.find(([, file]) => existsSync(join(repository.gitDir, file))) ??
      MARKING_REFS.find(([, ref]) => hasPseudoRef(repository, ref));
    return marked?.[0];
  }

  /** Whether a status is quick enough for an ordinary call to wait for. */
  get isSmall(): boolean {
    return indexBytes(this.repository) <= SMALL_INDEX_BYTES;
  }

  /** The hashes that a file has when it is as a commit holds it, or with `''` the index. Absent there, it has `''`. */
  hashesIn(commit: string, path: string): string[] {
    const blob = gitBytes(this.top, ['cat-file', 'blob', `${commit || ':0'}:${path}`], undefined, TIMEOUT_MS);
    if (!blob) return [''];
    return [blob, Buffer.from(blob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1')].map((one) =>
      shortHash(one),
    );
  }

  /** When the file was last committed, rounded down to the second. 0 if never. */
  committedAtMs(path: string): number {
    const args = ['--literal-pathspecs', 'log', '-1', '--no-show-signature', '--format=%ct', '--', path];
    return Number(this.text(args) ?? 0) * 1000;
  }

  isCommit(name: string): boolean {
    return this.text(['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`]) !== undefined;
  }

  isRemoteBranch(name: string): boolean {
    return !/[*?[]/.test(name) && !!this.text(['for-each-ref', '--count=1', `refs/remotes/*/${name}`]);
  }

  /** Files that `commit` has and `HEAD` lacks. */
  addedBy(commit: string): string[] {
    const options = ['-r', '-z', '--name-only', '--diff-filter=A', '--end-of-options'];
    return this.fields('diff-tree', ...options, 'HEAD', commit, '--') ?? [];
  }

  setting(name: string): string | undefined {
    return this.text(['config', '--get', name])?.trim();
  }

  submodules(): string[] {
    const entries = this.fields('config', '-z', '-f', '.gitmodules', '--get-regexp', '\\.path$') ?? [];
    return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1));
  }

  /** What `git clean` with these arguments would remove, from the folder `dir`. A folder's name ends in a slash. */
  cleaned(dir: string, args: readonly string[]): string[] {
    const said = gitBytes(dir, ['clean', '--dry-run', ...args], undefined, TIMEOUT_MS, { ...process.env, LC_ALL: 'C' });
    return [...(said?.toString() ?? '').matchAll(/^Would remove (.+)$/gm)].map(([, name = '']) => unquoted(name));
  }

  private text(args: readonly string[]): string | undefined {
    return gitBytes(this.top, args, undefined, TIMEOUT_MS)?.toString();
  }

  private fields(...args: string[]): string[] | undefined {
    return this.text(args)?.split('\0').slice(0, -1);
  }
}
