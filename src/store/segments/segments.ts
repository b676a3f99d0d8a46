import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../events/ids.js';
import { readSlice, unlessMissing } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { compareText } from '../../platform/text.js';

export const DECISIONS = 'decisions';
export const VIEW = 'agent_trace.jsonl';

const SEGMENT_NAME = /^(\d{4}-\d\d|decisions)\/[0-9A-Z]{26}\.jsonl$/;
const MAX_DEPTH = 4;

/** Segments are named by their path inside `agent_trace`, with forward slashes. */
export function newSegmentName(timeMs: number, folder: string = new Date(timeMs).toISOString().slice(0, 7)): string {
  return `${folder}/${newId(timeMs)}.jsonl`;
}

/** Where this clone keeps a second link to each segment that it wrote, out of git's reach. */
export function keptDir(project: Project): string {
  return join(project.common, 'kept');
}

/** Whether a file begins as the ledger's do. An empty one passes. */
export function looksLikeOurs(path: string): boolean {
  const start = unlessMissing(() => readSlice(path, 0, 256).toString().trimStart()) ?? '';
  return start === '' || /^\{\s*"v":\s*\d+,\s*"id":\s*"[0-9A-Z]{26}"/.test(start);
}

function walk(dir: string, prefix: string, depth: number, skipped: readonly string[] = []): string[] {
  if (skipped.includes(prefix)) return [];
  const entries: Dirent[] = unlessMissing(() => readdirSync(join(dir, prefix), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    if (entry.isDirectory()) return depth < MAX_DEPTH ? walk(dir, `${prefix}${entry.name}/`, depth + 1, skipped) : [];
    return entry.isFile() && /\.jsonl$/i.test(entry.name) ? [prefix + entry.name] : [];
  });
}

export interface Listing {
  /** Oldest first, going by the time in each name. */
  segments: string[];
  /** JSONL files that some other tool wrote. */
  foreign: string[];
}

/** `dir` is a project's `agent_trace`, or its kept links. A segment that was copied or renamed still counts. */
export function listSegments(dir: string, skippedFolders?: readonly string[]): Listing {
  const dated: [string, string][] = [];
  const foreign: string[] = [];
  for (const name of walk(dir, '', 0, skippedFolders)) {
    if (!SEGMENT_NAME.test(name) && !looksLikeOurs(join(dir, name))) foreign.push(name);
    else if (name !== VIEW) dated.push([name.slice(name.lastIndexOf('/') + 1) + name, name]);
  }
  return { segments: dated.sort(([a], [b]) => compareText(a, b)).map(([, name]) => name), foreign: foreign.sort() };
}

export function listDecisionSegments(dir: string): string[] {
  return walk(dir, `${DECISIONS}/`, MAX_DEPTH).sort();
}
