import { type Dirent, readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { newId } from '../../events/ids.js';
import { readSlice, unlessMissing } from '../../platform/files.js';
import { linkOnWayTo } from '../../platform/links.js';
import type { Project } from '../../platform/project.js';
import { compareText } from '../../platform/text.js';
import { isPack } from './pack-file.js';

export const DECISIONS = 'decisions';
/** Among the kept links: events that are in no work tree. */
export const WAITING = 'waiting';
export const VIEW = 'agent_trace.jsonl';

const SEGMENT_NAME = /^(\d{4}-\d\d|decisions|waiting\/\w+)\/[0-9A-Z]{26}\.jsonl$/;
const PACK_NAME = /^packs\/[^/]+\.jsonl\.gz$/;
const DECISION_NAME = /^decisions\/[^/]+\.jsonl$/;
const MAX_DEPTH = 4;

/** Segments are named by their path inside `agent_trace`, with forward slashes. */
export function newSegmentName(timeMs: number, folder: string = new Date(timeMs).toISOString().slice(0, 7)): string {
  return `${folder}/${newId(timeMs)}.jsonl`;
}

/** Where this clone keeps a second link to each segment that it wrote, out of git's reach. */
export function keptDir(project: Project): string {
  return join(project.common, 'kept');
}

function beginsAsOurs(bytes: Buffer | undefined): boolean {
  const start = bytes?.toString('utf8', 0, 256).trimStart() ?? '';
  return start === '' || /^\{\s*"v":\s*\d+,\s*"id":\s*"[0-9A-Z]{26}"/.test(start);
}

/** Whether a file begins as the ledger's do. An empty one passes. */
export function looksLikeOurs(path: string): boolean {
  return beginsAsOurs(unlessMissing(() => readSlice(path, 0, 256)));
}

/** Whether a file of a commit's `agent_trace` is a segment or a pack, and not another tool's. */
export function isOurs(name: string, bytes: Buffer): boolean {
  return SEGMENT_NAME.test(name) || PACK_NAME.test(name) || beginsAsOurs(bytes);
}

function walk(dir: string, prefix: string, depth: number, skipped: readonly string[] = []): string[] {
  if (skipped.includes(prefix)) return [];
  const entries: Dirent[] = unlessMissing(() => readdirSync(join(dir, prefix), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    if (entry.isDirectory()) return depth < MAX_DEPTH ? walk(dir, `${prefix}${entry.name}/`, depth + 1, skipped) : [];
    const name = prefix + entry.name;
    return entry.isFile() && (/\.jsonl$/i.test(name) || PACK_NAME.test(name)) ? [name] : [];
  });
}

export interface Listing {
  /** The packs, then the rest. Each oldest first, going by the time in its name. */
  segments: string[];
  /** JSONL files that some other tool wrote. */
  foreign: string[];
}

function list(dir: string, skippedFolders?: readonly string[]): Listing {
  const dated: [string, string][] = [];
  const foreign: string[] = [];
  for (const name of walk(dir, '', 0, skippedFolders)) {
    if (isPack(name)) dated.push([` ${name}`, name]);
    else if (!SEGMENT_NAME.test(name) && !looksLikeOurs(join(dir, name))) foreign.push(name);
    else if (name !== VIEW) dated.push([name.slice(name.lastIndexOf('/') + 1) + name, name]);
  }
  return { segments: dated.sort(([a], [b]) => compareText(a, b)).map(([, name]) => name), foreign: foreign.sort() };
}

/** What the work tree holds. A segment that was copied or renamed still counts, and one behind a link does not. */
export function listSegments(project: Project, skippedFolders?: readonly string[]): Listing {
  return linkOnWayTo(project, project.trace) ? { segments: [], foreign: [] } : list(project.trace, skippedFolders);
}

/** The kept links, and all that waits. */
export function listKept(project: Project): string[] {
  return linkOnWayTo(project, keptDir(project)) ? [] : list(keptDir(project)).segments;
}

/** Decisions count only in these files, which a forge shows in a diff. */
export const holdsDecisions = (name: string): boolean => DECISION_NAME.test(name);

/** `dir` is the project's `agent_trace`, or its kept links. */
export function listDecisionSegments(project: Project, dir: string): string[] {
  if (linkOnWayTo(project, join(dir, DECISIONS))) return [];
  return walk(dir, `${DECISIONS}/`, MAX_DEPTH).filter(holdsDecisions).sort();
}

/** A segment outside the work tree goes by its absolute path. */
export function pathOf(project: Project, name: string): string {
  return isAbsolute(name) ? name : `${project.trace}/${name}`;
}
