import type { SessionEvent, ToolRequested } from '../../events/types.js';
import type { CallKind, Pattern } from '../../events/values.js';
import { fnv } from '../../platform/fnv.js';
import { pushCapped } from '../../platform/lists.js';

const REMEMBERED_FILES = 128;
const REMEMBERED_OPENINGS = 16;

/**
 * How far the main agent is into its work. A turn serves one prompt; an episode is a stretch of a turn that an
 * edit or a compaction ends. Sizes are of tool input and output, in characters.
 */
export interface Pace {
  /** Both count up, so that a follower can tell when the one it began in is over. */
  turn: number;
  episode: number;
  turnCalls: number;
  turnEdits: number;
  turnChars: number;
  episodeLookups: number;
  /** What this episode's lookups returned. */
  episodeChars: number;
  /** This episode's lookups that opened a file new to the context, and what they returned. */
  newFiles: number;
  newChars: number;
  /** The ids of those that are still running. */
  opening: string[];
  /** Since the context was last emptied. */
  contextChars: number;
  contextEdits: number;
  /** Hashes of the paths last met. */
  files: number[];
  /** Patterns already raised: exploration in this episode, the others in this turn. */
  raised: Pattern[];
}

export function freshPace(): Pace {
  return {
    turn: 0,
    episode: 0,
    turnCalls: 0,
    turnEdits: 0,
    turnChars: 0,
    episodeLookups: 0,
    episodeChars: 0,
    newFiles: 0,
    newChars: 0,
    opening: [],
    contextChars: 0,
    contextEdits: 0,
    files: [],
    raised: [],
  };
}

export function changesFiles(kind: CallKind | undefined): boolean {
  return kind === 'edit' || kind === 'write';
}

function endEpisode(pace: Pace): void {
  pace.episode++;
  pace.episodeLookups = 0;
  pace.episodeChars = 0;
  pace.newFiles = 0;
  pace.newChars = 0;
  pace.opening.length = 0;
  if (pace.raised.length > 0) pace.raised = pace.raised.filter((pattern) => pattern !== 'exploration');
}

/** Whether any of the paths is new. */
function meet(pace: Pace, paths: readonly string[] = []): boolean {
  let isNew = false;
  for (const path of paths) {
    // Small enough for the engine to keep as an integer.
    const hash = fnv(path) >>> 8;
    if (pace.files.includes(hash)) continue;
    pushCapped(pace.files, hash, REMEMBERED_FILES);
    isNew = true;
  }
  return isNew;
}

function begin(pace: Pace, { callId, kind, files, inputChars }: ToolRequested): void {
  const isNew = meet(pace, files);
  pace.turnCalls++;
  pace.turnChars += inputChars;
  pace.contextChars += inputChars;
  if (kind === 'lookup') {
    pace.episodeLookups++;
    if (!isNew) return;
    pace.newFiles++;
    pushCapped(pace.opening, callId, REMEMBERED_OPENINGS);
  } else if (changesFiles(kind)) {
    pace.turnEdits++;
    pace.contextEdits++;
    endEpisode(pace);
  }
}

/** `settled` is the kind of the call that the event ends, if it ends one. */
export function evolvePace(pace: Pace, event: SessionEvent, settled: CallKind | undefined): void {
  switch (event.type) {
    case 'tool.requested':
      begin(pace, event);
      break;
    case 'tool.completed': {
      pace.turnChars += event.resultChars;
      pace.contextChars += event.resultChars;
      if (settled !== 'lookup') break;
      pace.episodeChars += event.resultChars;
      const at = pace.opening.indexOf(event.callId);
      if (at < 0) break;
      pace.opening.splice(at, 1);
      pace.newChars += event.resultChars;
      break;
    }
    case 'turn.started':
      endEpisode(pace);
      Object.assign(pace, { turn: pace.turn + 1, turnCalls: 0, turnEdits: 0, turnChars: 0, raised: [] });
      break;
    case 'session.started':
      if (event.source !== 'compact') break;
      endEpisode(pace);
      Object.assign(pace, { contextChars: 0, contextEdits: 0, files: [] });
      break;
    case 'suggestion.made':
      if (!pace.raised.includes(event.pattern)) pace.raised.push(event.pattern);
      break;
  }
}
