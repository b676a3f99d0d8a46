import type { SessionEvent } from '../events/types.js';
import type { CallKind, Pattern } from '../events/values.js';

/**
 * How far the main agent is into its work. A turn serves one prompt; an episode is a stretch of a turn that an
 * edit or a compaction ends.
 */
export interface Pace {
  turnCalls: number;
  turnEdits: number;
  episodeLookups: number;
  /** Characters that this episode's lookups returned. */
  episodeChars: number;
  /** Characters of tool input and output since the context was last emptied. */
  contextChars: number;
  /** Patterns already raised: exploration in this episode, the others in this turn. */
  raised: Pattern[];
}

export function freshPace(): Pace {
  return { turnCalls: 0, turnEdits: 0, episodeLookups: 0, episodeChars: 0, contextChars: 0, raised: [] };
}

export function changesFiles(kind: CallKind | undefined): boolean {
  return kind === 'edit' || kind === 'write';
}

function endEpisode(pace: Pace): void {
  pace.episodeLookups = 0;
  pace.episodeChars = 0;
  if (pace.raised.length > 0) pace.raised = pace.raised.filter((pattern) => pattern !== 'exploration');
}

/** `settled` is the kind of the call that the event ends, if it ends one. */
export function evolvePace(pace: Pace, event: SessionEvent, settled: CallKind | undefined): void {
  switch (event.type) {
    case 'tool.requested':
      pace.turnCalls++;
      pace.contextChars += event.inputChars;
      if (event.kind === 'lookup') pace.episodeLookups++;
      if (changesFiles(event.kind)) {
        pace.turnEdits++;
        endEpisode(pace);
      }
      break;
    case 'tool.completed':
      pace.contextChars += event.resultChars;
      if (settled === 'lookup') pace.episodeChars += event.resultChars;
      break;
    case 'turn.started':
      Object.assign(pace, freshPace(), { contextChars: pace.contextChars });
      break;
    case 'session.started':
      if (event.source !== 'compact') break;
      pace.contextChars = 0;
      endEpisode(pace);
      break;
    case 'suggestion.made':
      pace.raised.push(event.pattern);
      break;
  }
}
