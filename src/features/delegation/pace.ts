import { REMEMBERED_CALLS } from '../../engine/window.js';
import type { SessionEvent, ToolRequested } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import { changesFiles } from '../../events/values.js';
import { fnv } from '../../platform/fnv.js';
import { pushCapped, takeOut } from '../../platform/lists.js';

const REMEMBERED_FILES = 128;
const REMEMBERED_OPENINGS = 16;
/** For code and tool output. */
const CHARS_PER_TOKEN = 2.8;

export function tokensOf(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN);
}

/**
 * How far the main agent is into its work. A turn serves one prompt; an episode is a stretch of a turn that an
 * edit or a compaction ends. Sizes are of tool input and output, in characters.
 */
export interface Pace {
  /** Counters that identify the current turn and episode. */
  turn: number;
  episode: number;
  sessionCalls: number;
  turnEdits: number;
  turnChars: number;
  episodeCalls: number;
  episodeLookups: number;
  /** Those of them that read the project, and what they returned. */
  episodeReads: number;
  episodeChars: number;
  /** This episode's lookups that opened a file new to the context, and what they returned. */
  newFiles: number;
  newChars: number;
  /** Ids of running lookups: those that open a new file, and those that read the project. */
  opening: string[];
  reading: string[];
  /** When the latest result came. */
  resultAt: string;
  /** Since the session began or was compacted. */
  contextChars: number;
  contextEdits: number;
  /** Hashes of recently seen paths. */
  files: number[];
  /** Patterns already raised: exploration in this episode, the others in this turn. */
  raised: Pattern[];
}

export function freshPace(): Pace {
  return {
    turn: 0,
    episode: 0,
    sessionCalls: 0,
    turnEdits: 0,
    turnChars: 0,
    episodeCalls: 0,
    episodeLookups: 0,
    episodeReads: 0,
    episodeChars: 0,
    newFiles: 0,
    newChars: 0,
    opening: [],
    reading: [],
    resultAt: '',
    contextChars: 0,
    contextEdits: 0,
    files: [],
    raised: [],
  };
}

function endEpisode(pace: Pace): void {
  pace.episode++;
  pace.episodeCalls = 0;
  pace.episodeLookups = 0;
  pace.episodeReads = 0;
  pace.episodeChars = 0;
  pace.newFiles = 0;
  pace.newChars = 0;
  pace.opening.length = 0;
  if (pace.raised.length > 0) pace.raised = pace.raised.filter((pattern) => pattern !== 'exploration');
}

/** Remembers the paths, and says whether any was new. */
function rememberPaths(pace: Pace, paths: readonly string[] = []): boolean {
  let isNew = false;
  for (const path of paths) {
    // 24 bits, which V8 stores as a small integer.
    const hash = fnv(path) >>> 8;
    if (pace.files.includes(hash)) continue;
    pushCapped(pace.files, hash, REMEMBERED_FILES);
    isNew = true;
  }
  return isNew;
}

/** Whether a lookup only asks git where the work stands, which is nothing that a subagent could take over. */
function asksGit({ command, query }: ToolRequested): boolean {
  return command !== undefined && query === undefined && /(^|[\s;&|(])git(\s|$)/.test(command);
}

function begin(pace: Pace, event: ToolRequested): void {
  const { callId, kind, files, inputChars } = event;
  pace.sessionCalls++;
  pace.episodeCalls++;
  const isNew = rememberPaths(pace, files);
  pace.turnChars += inputChars;
  pace.contextChars += inputChars;
  if (kind === 'lookup') {
    pace.episodeLookups++;
    if (!asksGit(event)) {
      pace.episodeReads++;
      pushCapped(pace.reading, callId, REMEMBERED_CALLS);
    }
    if (!isNew) return;
    pace.newFiles++;
    pushCapped(pace.opening, callId, REMEMBERED_OPENINGS);
  } else if (changesFiles(kind)) {
    pace.turnEdits++;
    pace.contextEdits++;
    endEpisode(pace);
  }
}

/** Folds in a main agent's event. */
export function evolvePace(pace: Pace, event: SessionEvent): void {
  switch (event.type) {
    case 'tool.requested':
      begin(pace, event);
      break;
    case 'tool.completed':
      pace.resultAt = event.at;
      pace.turnChars += event.resultChars;
      pace.contextChars += event.resultChars;
      if (takeOut(pace.reading, event.callId)) pace.episodeChars += event.resultChars;
      if (takeOut(pace.opening, event.callId)) pace.newChars += event.resultChars;
      break;
    case 'tool.refused':
      if (event.action === 'deny') takeOut(pace.reading, event.callId);
      break;
    case 'turn.started':
      endEpisode(pace);
      Object.assign(pace, { turn: pace.turn + 1, turnEdits: 0, turnChars: 0, raised: [] });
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
