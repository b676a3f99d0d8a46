import { posix } from 'node:path';
import { ulidToUUID } from 'ulid';
import type { LedgerEvent } from '../../events/types.js';
import { withProvider } from './model-id.js';
import { type Write, writesIn } from './writes.js';

const SPECIFICATION = '0.1.0';
/** The specification asks for a reverse-domain key. The project has no domain, hence `local`. */
const VENDOR = 'local.orch-ledger';

/** Turns a ULID into a version 7 UUID. Both begin with the time, so only two digits change. */
function uuidOf(id: string): string {
  const hex = ulidToUUID(id).toLowerCase();
  return `${hex.slice(0, 14)}7${hex.slice(15, 19)}${'89ab'[Number.parseInt(hex.charAt(19), 16) % 4]}${hex.slice(20)}`;
}

function recordOf(write: Write, prefix: string): object | undefined {
  const { event } = write;
  const host = write.started?.host;
  const contributor = { type: 'ai', model_id: event.model && withProvider(event.model) };
  const files = (event.changes ?? []).flatMap((change) => {
    const spans = write.rangesOf(change).map(({ start, end, hash }) => ({
      start_line: start,
      end_line: end,
      content_hash: `sha256-12:${hash}`,
    }));
    return spans.length > 0
      ? [{ path: posix.join(prefix, change.path), conversations: [{ contributor, ranges: spans }] }]
      : [];
  });
  if (files.length === 0) return undefined;
  const { id, at, session, agent, intent } = event;
  const metadata = { [VENDOR]: { event: id, session, agent, intent } };
  // The specification's validator takes no tool without a version.
  const tool = host && { name: host, version: write.hostVersion ?? 'unknown' };
  return { version: SPECIFICATION, id: uuidOf(id), timestamp: at, tool, files, metadata };
}

/**
 * A record for each write whose lines are known. Its line numbers are those of the file as that write left it, which
 * no commit need hold, so it names no revision. `prefix` leads from the repository's root to the project's.
 */
export function* agentTrace(
  events: Iterable<LedgerEvent>,
  isWanted: (event: LedgerEvent) => boolean,
  prefix: string,
): Generator<object> {
  for (const write of writesIn(events, isWanted)) {
    const record = recordOf(write, prefix);
    if (record) yield record;
  }
}
