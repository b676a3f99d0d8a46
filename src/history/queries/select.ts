import type { LedgerEvent } from '../../events/types.js';
import type { Project } from '../../platform/project.js';
import type { GitRange } from '../../store/index.js';
import { read } from '../../store/index.js';

/** An event must meet every part that is given. */
export interface Filter {
  /** A session's id, or its start. */
  session?: string;
  /** Events that name the intent, and all that an agent did while working under it. */
  intent?: string;
  /** A file or a folder, from the project's root. */
  file?: string;
  /** Types, or families such as `tool`. */
  types?: readonly string[];
  since?: string;
  until?: string;
  range?: GitRange;
}

export function filesOf(event: LedgerEvent): string[] {
  if (event.type === 'tool.completed') return event.changes?.map(({ path }) => path) ?? [];
  return ('files' in event && event.files) || [];
}

function intentMatcher(wanted: string): (event: LedgerEvent) => boolean {
  const current = new Map<string, string>();
  return (event) => {
    const session = event.session ?? '';
    const agent = 'agent' in event && event.agent ? `${session} ${event.agent}` : session;
    if ('intent' in event && event.intent) current.set(agent, event.intent.toLowerCase());
    return (current.get(agent) ?? current.get(session)) === wanted.toLowerCase();
  };
}

/** Matches events that name the file, and the outcomes of calls that did. */
function fileMatcher(wanted: string): (event: LedgerEvent) => boolean {
  const running = new Set<string>();
  return (event) => {
    const named = filesOf(event).some((path) => wanted === '.' || path === wanted || path.startsWith(`${wanted}/`));
    if (event.type === 'tool.requested' && named) running.add(`${event.session} ${event.callId}`);
    return (event.type === 'tool.completed' && running.delete(`${event.session} ${event.callId}`)) || named;
  };
}

/** A predicate for the filter. It must see the events in order. */
export function matcherFor({ session, intent, file, types, since, until }: Filter): (event: LedgerEvent) => boolean {
  const underIntent = intent === undefined ? undefined : intentMatcher(intent);
  const aboutFile = file === undefined ? undefined : fileMatcher(file);
  return (event) => {
    // These two keep state, so they must see every event.
    const [inIntent, inFile] = [underIntent?.(event) ?? true, aboutFile?.(event) ?? true];
    return (
      inIntent &&
      inFile &&
      (session === undefined || event.session?.startsWith(session) === true) &&
      (!types || types.some((type) => event.type === type || event.type.startsWith(`${type}.`))) &&
      (!since || event.at >= since) &&
      (!until || event.at <= until)
    );
  };
}

export function sourceOf(project: Project, { range }: Filter): Iterable<LedgerEvent> {
  return read(project, { range });
}

export function* matching(events: Iterable<LedgerEvent>, filter: Filter): Generator<LedgerEvent> {
  const matches = matcherFor(filter);
  for (const event of events) if (matches(event)) yield event;
}

/** Streams the events that match the filter. */
export function selectEvents(project: Project, filter: Filter): Generator<LedgerEvent> {
  return matching(sourceOf(project, filter), filter);
}
