import type { WindowCall } from '../../engine/window.js';
import type { CheckRun, Pattern } from '../../events/values.js';
import { changesFiles } from '../../events/values.js';
import { unique } from '../../platform/lists.js';
import { clip, plural } from '../../platform/text.js';
import { subjectOf } from './goal.js';

/** The fewest lookups that count as exploration. */
const EXPLORATION_LOOKUPS = 5;
/** The fewest characters that an edit must add to count as implementation. */
const BUILDING_CHARS = 40;
/** The most characters of a check's command in a goal. The prompt has all of it. */
const GOAL_COMMAND_CHARS = 48;

export interface DetectedPattern {
  type: Pattern;
  /** How plainly the window shows the pattern, from 0 to 1. It is a score, not a probability. */
  confidence: number;
  /** The count that the pattern's rule goes by: lookups, edits, failed runs or files. */
  strength: number;
  tools: string[];
  files: string[];
  queries: string[];
  goal: string;
  description: string;
  check?: CheckRun;
}

interface Match {
  calls: WindowCall[];
  strength: number;
  confidence: number;
  description: string;
  check?: CheckRun;
}

const filesOf = (calls: readonly WindowCall[]): string[] => unique(calls.flatMap((call) => call.files));

function shareOf(calls: readonly WindowCall[], window: readonly WindowCall[]): string {
  return `${calls.length < window.length ? `${calls.length} of ` : ''}the last ${window.length} calls`;
}

/** Whether an edit to another file had the same growth, as in a rename. */
function isRepeated(call: WindowCall, window: readonly WindowCall[]): boolean {
  const { growth, files } = call;
  return growth !== undefined && window.some((other) => other.growth === growth && other.files[0] !== files[0]);
}

function exploration(window: readonly WindowCall[], early: number): Match | undefined {
  const lookups = window.filter((call) => call.kind === 'lookup');
  const calls = lookups.length >= EXPLORATION_LOOKUPS ? lookups : lookups.slice(Math.max(0, lookups.length - early));
  if (calls.length === 0) return undefined;
  const description = `${shareOf(lookups, window)} were lookups`;
  return { calls, strength: calls.length, confidence: 0.2 + 0.1 * calls.length, description };
}

function implementation(window: readonly WindowCall[]): Match | undefined {
  const builds = (call: WindowCall): boolean =>
    (call.growth ?? BUILDING_CHARS) >= BUILDING_CHARS && !isRepeated(call, window);
  // Plans and scratch files outside the repository have no path, and build nothing in it.
  const calls = window.filter(
    (call) => call.files.length > 0 && (call.kind === 'write' || (call.kind === 'edit' && builds(call))),
  );
  if (calls.length < 3) return undefined;
  const description = `${shareOf(calls, window)} wrote or extended files`;
  return { calls, strength: calls.length, confidence: Math.min(0.9, 0.4 + 0.08 * calls.length), description };
}

function debugging(window: readonly WindowCall[]): Match | undefined {
  const failed = (call: WindowCall): boolean => call.check?.outcome === 'failed';
  const latest = window.findLastIndex(failed);
  const check = window[latest]?.check;
  if (!check) return undefined;
  const passed = (call: WindowCall): boolean => call.check?.outcome === 'passed' && call.check.kind === check.kind;
  const since = window.slice(window.findLastIndex(passed) + 1);
  const rounds = since.filter(failed).length;
  const calls = since.slice(since.findIndex(failed));
  const repairs = calls.filter((call) => call.kind === 'lookup' || changesFiles(call.kind)).length;
  if (rounds === 0 || repairs === 0) return undefined;
  const description = `${plural(rounds, 'failed run')}, with ${plural(repairs, 'read or fix', 'reads and fixes')} since the first`;
  return { calls, strength: rounds, confidence: 0.55 + 0.15 * rounds, description, check };
}

function refactoring(window: readonly WindowCall[]): Match | undefined {
  const created = new Set(filesOf(window.filter((call) => call.kind === 'write')));
  const calls = window.filter((call) => call.kind === 'edit' && call.files.some((file) => !created.has(file)));
  const files = filesOf(calls).length;
  if (files < 3) return undefined;
  const alike = calls.filter((call) => isRepeated(call, calls)).length >= 3;
  const description = `${alike ? 'edits of the same size were' : 'edits were'} made in ${files} existing files`;
  return { calls, strength: files, confidence: 0.3 + 0.08 * files + (alike ? 0.2 : 0), description };
}

const RULES: Record<Pattern, (window: readonly WindowCall[], early: number) => Match | undefined> = {
  debugging,
  exploration,
  refactoring,
  implementation,
};

/**
 * Every pattern that holds in an agent's last calls, the most confident first. Where there are too few lookups for
 * exploration, the latest `early` of them count as its beginning.
 */
export function detectPatterns(window: readonly WindowCall[], early: number = 0): DetectedPattern[] {
  const detected: DetectedPattern[] = [];
  for (const type of Object.keys(RULES) as Pattern[]) {
    const match = RULES[type](window, early);
    if (!match) continue;
    const { calls, strength, description, check } = match;
    const files = filesOf(calls);
    const queries = unique(calls.flatMap((call) => call.query ?? []));
    const confidence = Math.min(95, Math.round(match.confidence * 100)) / 100;
    const goal = check ? `the failing "${clip(check.command, GOAL_COMMAND_CHARS)}"` : subjectOf(files, queries);
    const tools = calls.map((call) => call.tool);
    detected.push({ type, confidence, strength, tools, files, queries, goal, description, check });
  }
  return detected.sort((a, b) => b.confidence - a.confidence);
}
