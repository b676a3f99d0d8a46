import { readSlice, statOf } from '../../platform/files.js';

/** The end of one of the client's files. Undefined for one that cannot be read, since a hook can do without it. */
export function tailOf(path: string, maxBytes: number): string | undefined {
  try {
    const stats = statOf(path);
    if (!stats?.isFile()) return undefined;
    return readSlice(path, Math.max(0, stats.size - maxBytes), Math.min(stats.size, maxBytes)).toString();
  } catch {
    return undefined;
  }
}
