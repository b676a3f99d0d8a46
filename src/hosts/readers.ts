import { claudeReader } from './claude/transcript.js';
import { codexReader } from './codex/transcript.js';
import { geminiReader } from './gemini/transcript.js';
import type { TranscriptReader } from './transcript.js';

/** The hosts whose past sessions can be read. A file goes to the first that recognises it. */
export const READERS: readonly TranscriptReader[] = [claudeReader, codexReader, geminiReader];
