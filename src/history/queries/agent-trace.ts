import { posix } from 'node:path';
import { ulidToUUID } from 'ulid';
import type { LedgerEvent, ToolCompleted } from '../../events/types.js';

const SPECIFICATION = '0.1.0';
/** The specification asks for a reverse-domain key. The project has no domain, hence `local`. */
const VENDOR = 'local.orch-ledger';

/** Turns a ULID into a version 7 UUID. Both begin with the time, so only two digits change. */
function uuidOf(id: string): string {
  const hex = ulidToUUID(id).toLowerCase();
  return `${hex.slice(0, 14)}7${hex.slice(15, 19)}${'89ab'[Number.parseInt(hex.charAt(19), 16) % 4]}${hex.slice(20)}`;
}

function recordOf(event: ToolCompleted, host: string | undefined, prefix: string): object | undefined {
  const contributor = { type: 'ai', model_id: event.model };
  const files = (event.changes ?? []).flatMap(({ path, ranges = [] }) => {
    const spans = ranges.map(({ start, end, hash }) => ({
      start_line: start,
      end_line: end,
      content_hash: `sha256-12:${hash}`,
    }));
    return spans.length > 0
      ? [{ path: posix.join(prefix, path), conversations: [{ contributor, ranges: spans }] }]
      : [];
  });
  if (files.length === 0) return undefined;
  const { id, at, session, agent, intent } = event;
  const metadata = { [VENDOR]: { event: id, session, agent, intent } };
  return { version: SPECIFICATION, id: uuidOf(id), timestamp: at, tool: host && { name: host }, files, metadata };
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
  const hosts = new Map<string, string>();
  for (const event of events) {
    if (event.type === 'session.started') hosts.set(event.session, event.host);
    const record =
      isWanted(event) && event.type === 'tool.completed' && recordOf(event, hosts.get(event.session), prefix);
    if (record) yield record;
  }
}
