/** What agents are told about intents. People's text stays on one line, so it cannot pose as another section. */

import { ownersAmong } from '../../analysis/scope/match.js';
import { SENDER } from '../../engine/signal.js';
import { clip, listed, oneLine } from '../../platform/text.js';
import { fileOf, findIntent, type Intent, type Intents, openIntents } from './intent.js';

const LISTED_INTENTS = 8;
/** Five such lines keep the prompt section under 300 tokens. An id is never cut. */
const PROMPT_LINE_CHARS = 100;
const HOW = 'call select_active_intent with its id (or run `orch intent select ID`)';

const titleOf = ({ id, name }: Intent, most: number): string => oneLine(name ? `${id} (${clip(name, most)})` : id);
const scopeOf = ({ scope }: Intent, most: number): string => oneLine(listed(scope, most)) || 'the whole repository';

function openList(intents: Intents, width: number = Number.POSITIVE_INFINITY): string {
  const open = openIntents(intents);
  const lines = open
    .slice(0, LISTED_INTENTS)
    .map((intent) =>
      clip(`- ${titleOf(intent, 36)}: ${clip(scopeOf(intent, 2), 40)}`, Math.max(width, intent.id.length + 4)),
    );
  if (open.length > LISTED_INTENTS) lines.push(`- ${open.length - LISTED_INTENTS} more: see list_intents`);
  return lines.join('\n');
}

/** Empty when no intent is open. */
export function promptSection(intents: Intents, selected: Intent | undefined): string {
  if (openIntents(intents).length === 0) return '';
  const choose = selected
    ? `${oneLine(selected.id)} is selected; to switch, ${HOW}`
    : `Before your first change, pick an intent and ${HOW}`;
  return `${SENDER} ties changes to intents. Read freely. ${choose}. Change only files in its scope, then run the checks.\nOpen intents:\n${openList(intents, PROMPT_LINE_CHARS)}`;
}

export interface Background {
  /** Files changed under the intent, the latest first. */
  files: string[];
  lessons: string;
}

export function intentContext(intent: Intent, { files, lessons }: Background): string {
  const section = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.slice(0, 20).map((item) => `- ${clip(oneLine(item), 400)}`)] : [];
  return [
    `Intent ${titleOf(intent, 200)}, ${intent.status}`,
    `Scope: ${scopeOf(intent, 40)}`,
    ...section('Constraints', intent.constraints),
    ...section('Acceptance criteria', intent.criteria),
    ...(files.length > 0 ? [`Recently changed under it: ${oneLine(listed(files, 10))}`] : []),
    ...(lessons ? ['', lessons] : []),
  ].join('\n');
}

/** Why `id` cannot be selected, with those that can. */
export function cannotSelect(intents: Intents, id: string): string {
  const intent = findIntent(intents, id);
  const why = intent
    ? `Intent ${oneLine(intent.id)} is ${intent.status}.`
    : `There is no intent ${clip(oneLine(id), 100)}.`;
  return openIntents(intents).length > 0
    ? `${why} Open intents:\n${openList(intents)}`
    : `${why} None is open, so changes are not gated.`;
}

function ownersOf(intents: Intents, path: string): string[] {
  return ownersAmong(openIntents(intents), path).map((intent) => titleOf(intent, 60));
}

export function noIntentMessage(intents: Intents, path: string, asked: string | undefined): string {
  const owners = ownersOf(intents, path);
  const owned = owners.length > 0 ? ` It belongs to ${listed(owners, 3)}.` : '';
  const choices = asked ? cannotSelect(intents, asked) : `Open intents:\n${openList(intents)}`;
  return `orch: no intent is selected, and changing ${oneLine(path)} needs one.${owned} Pick the one that fits your task, ${HOW}, then try again.\n${choices}`;
}

export function outOfScopeMessage(intents: Intents, intent: Intent, paths: readonly string[]): string {
  const owners = ownersOf(intents, paths[0] ?? '');
  const way =
    owners.length > 0
      ? `It belongs to ${listed(owners, 3)}. If the change is part of that work, ${HOW}; otherwise leave it and tell the user.`
      : `No open intent owns it. A scratch file can go outside the repository. If the change is needed, ask the user to add the path to owned_scope in ${oneLine(fileOf(intent))}.`;
  return `orch: ${oneLine(listed(paths, 3))} is outside the scope of ${titleOf(intent, 60)}, which is ${scopeOf(intent, 6)}. ${way}`;
}
