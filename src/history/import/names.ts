import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import type { ShellWrite } from '../../analysis/shell/types.js';
import type { Place, Target, Workspace } from '../../engine/workspace/workspace.js';
import { isWindowsPath, nativePath } from '../../platform/typed-path.js';

const HOME = /^(?:[A-Z]:)?\/(?:Users|home)\/[^/]+|^\/root(?=\/|$)/i;
/** Where people keep work trees inside a checkout, whichever host they use. */
const WORK_TREE_FOLDERS = ['.worktrees'];

const fromWindows = (path: string): string => nativePath(path, win32).replaceAll('\\', '/');
/** Gives a Windows path forward slashes and its drive's usual spelling, on any system. */
const slashed = (path: string): string => (isWindowsPath(path) ? fromWindows(path) : path);
const isAbsolute = (path: string): boolean => /^([A-Za-z]:)?\//.test(path);

/** `path` relative to `root`; undefined if it is outside. */
export function within(root: string, path: string): string | undefined {
  const [folder, whole] = [slashed(root).replace(/\/$/, ''), slashed(path)];
  if (whole === folder) return '.';
  return whole.startsWith(`${folder}/`) ? whole.slice(folder.length + 1) || '.' : undefined;
}

/** The files of a past session, known by name alone: they may have changed since, or never been on this machine. */
export class NamesWorkspace implements Workspace {
  readonly masking: { root: string; home: string };
  private readonly roots: string[];
  private readonly workTreeFolders: string[];
  private readonly wasOnWindows: boolean;

  /** The session began in `start`. `known` are this project's folders, in each of its work trees. */
  constructor(start: string, known: readonly string[], workTreeFolders: readonly string[]) {
    this.wasOnWindows = isWindowsPath(start);
    this.workTreeFolders = [...WORK_TREE_FOLDERS, ...workTreeFolders];
    const deepestFirst = known.toSorted((a, b) => b.length - a.length);
    const own = deepestFirst.find((root) => within(root, start));
    const cuts = this.workTreeFolders.map((folder) => slashed(start).indexOf(`/${folder}/`)).filter((at) => at > 0);
    this.roots = own ? deepestFirst : [start.slice(0, Math.min(start.length, ...cuts))];
    this.masking = {
      root: own ?? this.workTreeOf(start),
      home: start.slice(0, HOME.exec(slashed(start))?.[0].length ?? 0) || homedir(),
    };
  }

  /** The same for every work tree of a project. */
  get project(): string {
    return this.roots.at(-1) as string;
  }

  locate(path: string, cwd: string): Place {
    const [from, spelled] =
      this.wasOnWindows || isWindowsPath(cwd) ? [fromWindows(cwd), fromWindows(path)] : [cwd, path];
    const expanded = spelled.replace(/^~(?=\/|$)/, () => slashed(this.masking.home));
    const absolute = posix.normalize(isAbsolute(expanded) ? expanded : `${from}/${expanded}`).replace(/(.)\/$/, '$1');
    const inside = this.roots.map((root) => within(root, absolute)).find(Boolean);
    return { absolute, path: inside && this.withoutWorkTree(inside) };
  }

  targetsOf({ path, mode }: ShellWrite, cwd: string): Target[] {
    return [{ ...this.locate(path, cwd), mode }];
  }

  private withoutWorkTree(path: string): string {
    const folder = this.workTreeFolders.find((one) => path.startsWith(`${one}/`));
    return folder ? path.slice(folder.length + 1).replace(/^[^/]+\/?/, '') || '.' : path;
  }

  private workTreeOf(start: string): string {
    const { path = '.' } = this.locate('.', start);
    return path === '.' ? start : start.slice(0, -path.length - 1);
  }
}
