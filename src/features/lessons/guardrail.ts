import { byTime } from '../../events/order.js';
import { fnv } from '../../platform/fnv.js';
import { sha256 } from '../../platform/sha256.js';
import type { Moment } from '../recording/trail.js';

/** How many times something must happen to become a guardrail. */
export const RECURRED = 2;
/** For how long a command that nobody uses any more is still advised. */
export const SUPPORT_DAYS = 90;
const MOST_EVIDENCE = 10;
const DAY_MS = 86_400_000;

export interface Guardrail {
  id: string;
  kind: 'written' | 'command' | 'fragile' | 'scope' | 'collision' | 'preference';
  /** Markdown, safe to put in a list item. */
  text: string;
  count: number;
  /** Event ids, the latest last. */
  evidence: string[];
  /** Globs. It is told when an agent first touches such a path, and not at the start. */
  paths?: string[];
  /** Its command may load other code, so it waits for a person to accept it. */
  mayLoadCode?: true;
}

/** The same subject gives the same id in every clone, however its evidence changes. */
export function idOf(kind: Guardrail['kind'], subject: string): string {
  return `${kind}-${fnv(subject).toString(16).padStart(8, '0').slice(0, 6)}`;
}

/** The id of a lesson that a person must accept. It goes by SHA-256 of what they accept, so no other text inherits it. */
export function acceptableId(kind: Guardrail['kind'], text: string): string {
  return `${kind}-${sha256(text).slice(0, 10)}`;
}

export function evidenceOf(moments: readonly Moment[]): string[] {
  return [...new Set(moments.toSorted(byTime).map(({ id }) => id))].slice(-MOST_EVIDENCE);
}

/** Whether `at` is within `days` of the latest event. No clock is used, so an idle project's lessons stay the same. */
export function isWithin(days: number, at: string | undefined, latest: string): boolean {
  return at !== undefined && Date.parse(latest) - Date.parse(at) <= days * DAY_MS;
}

/** The command as it would be typed at the project's root. */
export function typedAtRoot({ command, dir }: { command: string; dir?: string }): string {
  return dir ? `cd ${dir} && ${command}` : command;
}
