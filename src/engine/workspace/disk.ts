import { homedir } from 'node:os';
import { basename, dirname, join, normalize, relative } from 'node:path';
import type { ShellWrite } from '../../analysis/shell/types.js';
import { fileKey } from '../../platform/fnv.js';
import { Differences } from '../../platform/git-changes.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors, type Repository, repositoryAt } from '../../platform/repository.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import { TimeBudget } from '../../platform/time-budget.js';
import { absolutePath } from '../../platform/typed-path.js';
import { DiskFiles, memoryDir } from './disk-files.js';
import { type Expansion, expandWrite, MAX_EXPANDED } from './expand.js';
import { SEARCHES_LIMIT_MS } from './select.js';
import type { Files, Place, Target, Workspace } from './workspace.js';

const MAX_PATH_CHARS = 4096;
/** For matching the shell globs of one signal. */
const GLOBS_LIMIT_MS = 250;

/** The work tree of this clone that holds `absolute`. A submodule or a nested clone counts as part of its parent. */
function checkoutOf(project: Project, absolute: string): Pick<Repository, 'top'> | undefined {
  const own = project.repository;
  for (const dir of ancestors(absolute)) {
    if (dir === (own?.top ?? project.root)) return own ?? { top: dir };
    const other = own && repositoryAt(dir);
    if (other && realPath(other.commonDir) === realPath(own.commonDir)) return other;
  }
  return undefined;
}

export class DiskWorkspace implements Workspace {
  readonly masking: Workspace['masking'];
  readonly files: Files;
  private readonly differences = new Differences();
  private readonly globBudget = new TimeBudget(GLOBS_LIMIT_MS);
  private readonly searchBudget = new TimeBudget(SEARCHES_LIMIT_MS);

  constructor(private readonly project: Project) {
    this.masking = { root: project.root, home: homedir() };
    this.files = new DiskFiles(
      project,
      (absolute) => this.placeOf(absolute),
      (absolute) => checkoutOf(project, absolute)?.top,
    );
  }

  locate(path: string, cwd: string): Place {
    if (path.includes('\0')) return { absolute: path, path: undefined };
    // Padding such as `./././` must not carry a path past the limit.
    const short = path.length > MAX_PATH_CHARS ? normalize(path) : path;
    return short.length > MAX_PATH_CHARS
      ? { absolute: path, path: undefined }
      : this.placeOf(realPath(absolutePath(short, cwd, homedir)));
  }

  targetsOf(write: ShellWrite, cwd: string, call?: string): Target[] {
    const { mode } = write;
    const expansion: Expansion = {
      absolute: (path) => absolutePath(path, cwd, homedir),
      asBefore: (question, find) => (call === undefined ? find() : this.asBefore(`${call} ${question}`, find)),
      differing: (source, path) => this.differences.at(source, path),
      globBudget: this.globBudget,
      searchBudget: this.searchBudget,
    };
    return expandWrite(write, expansion).map((path) => {
      // Removing a link leaves what it points to.
      const isName = mode === 'remove' && !/(^|[\\/])\.{0,2}$/.test(path);
      const place = isName
        ? this.placeOf(join(this.locate(dirname(path), cwd).absolute, basename(path)))
        : this.locate(path, cwd);
      return { ...place, mode };
    });
  }

  /** The answer from before a call is kept for after it, when the files differ or match no longer. */
  private asBefore(key: string, find: () => string[] | undefined): string[] | undefined {
    const path = join(memoryDir(this.project), fileKey(key));
    const noted = readState<{ files: string[] }>(path, ({ files }) => Array.isArray(files));
    const files = noted?.files ?? find()?.slice(0, MAX_EXPANDED);
    if (files && !noted) tryWriteState(path, { files });
    return files;
  }

  private placeOf(absolute: string): Place {
    const checkout = checkoutOf(this.project, absolute);
    return {
      absolute,
      path: checkout && (toPosix(relative(join(checkout.top, this.project.prefix), absolute)) || '.'),
    };
  }
}
