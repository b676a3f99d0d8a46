/**
 * When a session's start is passed on. The client runs that hook beside the first prompt's, in either order, and loses
 * its context if the turn is interrupted. On a resume it puts that context before the old conversation, and it takes
 * none at all around a compaction. So the briefing waits for the next prompt or call. Pure.
 */
import type { SessionStarted } from '../../events/types.js';
import type { Agent } from './memory.js';

type Source = SessionStarted['source'];

function start(main: Agent, source: Source, atMs: number): Source {
  Object.assign(main, { due: undefined, ended: undefined, started: { source, atMs } });
  // What ran in the background went with the earlier process.
  if (source !== 'compact') Object.assign(main, { background: [], shells: [] });
  return source;
}

/** Notes the client's word of a start. Gives it back only if the prompt came first and could not tell of it. */
export function announced(main: Agent, source: Source, atMs: number): Source | undefined {
  const isOvertaken = source !== 'compact' && (main.promptedMs ?? 0) >= atMs;
  if (isOvertaken) return (main.started?.atMs ?? 0) >= atMs ? undefined : start(main, source, atMs);
  main.due = source;
  return undefined;
}

/** The start that a prompt shows by itself, should it overtake the client's word. */
function impliedByPrompt({ started, ended, count }: Agent): Source | undefined {
  if (ended) return 'resume';
  return !started && count === 0 ? 'startup' : undefined;
}

/** The start that is to go before this prompt or call. */
export function dueStart(main: Agent, isPrompt: boolean, atMs: number, retried?: boolean): Source | undefined {
  if (retried && main.started?.atMs === atMs) return main.started.recorded ? undefined : main.started.source;
  const source = main.due ?? (isPrompt ? impliedByPrompt(main) : undefined);
  if (isPrompt) main.promptedMs = atMs;
  return source && start(main, source, atMs);
}
