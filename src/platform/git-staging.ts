import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitBytes } from './git.js';
import { lazy } from './lists.js';
import type { Repository } from './repository.js';

const TIMEOUT_MS = 2000;

/** Reads what a repository has staged, and what it could stage. Paths are from its top. A git that fails lists nothing. */
export class Staging {
  readonly top: string;
  readonly tracked = lazy(() => new Set(this.ask('ls-files')));

  constructor(private readonly repository: Repository) {
    this.top = repository.top;
  }

  get isMerging(): boolean {
    return existsSync(join(this.repository.gitDir, 'MERGE_HEAD'));
  }

  /** Each changed or untracked path, with the two letters of `git status --short`. */
  status(): [path: string, letters: string][] {
    const lines = this.ask('status', '--porcelain', '-uall', '--no-renames', '--ignore-submodules=dirty');
    return lines.map((line) => [line.slice(3), line.slice(0, 2)]);
  }

  /** The paths in which the index differs from a commit, each with `A`, `D` or another letter. Undefined for no commit. */
  against(commit: string): Map<string, string> | undefined {
    const fields = this.fields('diff-index', ['--cached', '--name-status', '--end-of-options', commit, '--']);
    return fields && new Map(fields.flatMap((path, at) => (at % 2 ? [[path, fields[at - 1] ?? '']] : [])));
  }

  private ask(verb: string, ...args: string[]): string[] {
    return this.fields(verb, args) ?? [];
  }

  private fields(verb: string, args: readonly string[]): string[] | undefined {
    return gitBytes(this.top, [verb, '-z', ...args], undefined, TIMEOUT_MS)
      ?.toString()
      .split('\0')
      .slice(0, -1);
  }
}
