/** A payload lacks a command's exit code, a new subagent's id and the client's version. The rollout has them by then. */
import { readSlice, statOf } from '../../platform/files.js';
import { type JsonObject, objectOf, parseOrUndefined } from '../../platform/json.js';

/** The client cuts an item's output to about 64 KB, so the first holds the last row, and the second a parallel batch. */
export const TAIL_BYTES = [128 * 1024, 2 * 1024 * 1024] as const;
const HEAD_BYTES = 4096;
const NEWLINE = 10;

function itemAmong(rows: Buffer, callId: string): JsonObject | undefined {
  const needle = `"id":${JSON.stringify(callId)}`;
  for (let at = rows.lastIndexOf(needle); at >= 0; ) {
    const start = rows.lastIndexOf(NEWLINE, at);
    const end = rows.indexOf(NEWLINE, at);
    const row = parseOrUndefined(rows.toString('utf8', start + 1, end < 0 ? rows.length : end));
    const { type, item } = objectOf(objectOf(row).payload);
    if (type === 'item_completed' && objectOf(item).id === callId) return objectOf(item);
    at = start < 0 ? -1 : rows.lastIndexOf(needle, start);
  }
  return undefined;
}

/** The item that ended a call. Empty when it is not near the end of the file, whose format the client may change. */
export function completedItem(path: string | undefined, callId: string): JsonObject {
  try {
    const stats = path ? statOf(path) : undefined;
    if (!path || !stats?.isFile()) return {};
    for (const limit of TAIL_BYTES) {
      const length = Math.min(limit, stats.size);
      const item = itemAmong(readSlice(path, stats.size - length, length), callId);
      if (item || length === stats.size) return item ?? {};
    }
  } catch {
    // The call is still worth recording without it.
  }
  return {};
}

/** The client's version, from the rollout's first row. */
export function clientVersion(path: string | undefined): string | undefined {
  try {
    const head = path && statOf(path)?.isFile() ? readSlice(path, 0, HEAD_BYTES).toString() : '';
    return /"cli_version":"([\w.+-]{1,40})"/.exec(head)?.[1];
  } catch {
    return undefined;
  }
}
