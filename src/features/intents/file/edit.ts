/** Changes to the intents file, made as splices so that people's comments and layout stay. */
import { splitLines } from '../../../platform/text.js';
import { block, blockEnd, indentAt, lineEnd, splice } from '../../../platform/yaml/splice.js';
import { type List, type Mapping, type Node, pairOf, parseYaml, type Scalar } from '../../../platform/yaml/tree.js';
import type { IntentEntry } from './format.js';
import { DEFAULT_KEYS, defaultsIn, entriesIn, fieldOf, holderIn, LIST_KEYS, STATUS_KEYS } from './shapes.js';

const scalarText = (value: string): string => (/^[A-Za-z][\w.-]*$/.test(value) ? value : JSON.stringify(value));

function replaceValue(text: string, [key, node]: [Scalar, Node], value: string): string {
  if (node.kind === 'scalar' && node.start >= 0) {
    const quotes = node.quoted && /^[\w .-]+$/.test(value) ? undefined : Number(node.quoted);
    return quotes === undefined
      ? splice(text, node.start, node.end, value)
      : splice(text, node.start - quotes, node.end + quotes, scalarText(value));
  }
  const colon = text.indexOf(':', key.end) + 1;
  return splice(text, colon, colon, ` ${scalarText(value)}`);
}

function addPair(text: string, map: Mapping, key: string, value: string): string {
  if (map.flow) return splice(text, map.start + 1, map.start + 1, `${JSON.stringify(key)}: ${JSON.stringify(value)}, `);
  const first = map.pairs[0];
  const end = blockEnd(text, first?.[1].kind === 'scalar' && first[1].start > map.start ? first[1] : map);
  return splice(text, end, end, `\n${indentAt(text, map.start)}${key}: ${scalarText(value)}`);
}

/** Writes `done` in the letter case that the intent's status has now. */
export function markDone(text: string, id: string): string {
  const entry = parseYaml(text)
    .flatMap((document) => entriesIn(text, document))
    .find((candidate) => candidate.id.value.trim() === id);
  if (!entry) return text;
  const holder = [entry.node, fieldOf(entry.node, ['metadata'])].find((node) => pairOf(node, STATUS_KEYS));
  const pair = pairOf(holder, STATUS_KEYS);
  // A value from before the intent belongs to an anchor that others share.
  if (!pair || pair[0].start < entry.node.start) return addPair(text, entry.node, 'status', 'done');
  const shouted = pair[1].kind === 'scalar' && /^[^a-z]+$/.test(pair[1].value);
  return replaceValue(text, pair, shouted ? 'DONE' : 'done');
}

export function setDefault(text: string, id: string): string {
  const documents = parseYaml(text);
  const [pair] = defaultsIn(documents);
  if (pair) return replaceValue(text, pair, id);
  const top = documents.find((document): document is Mapping => document.kind === 'map');
  const line = `${DEFAULT_KEYS[0]}: ${scalarText(id)}\n`;
  if (!top) return splice(text, text.length, text.length, `${text.endsWith('\n') ? '' : '\n'}---\n${line}`);
  if (top.flow) return addPair(text, top, 'active_intent_id', id);
  return splice(text, top.start, top.start, line + indentAt(text, top.start));
}

const members = (list: List | Mapping): number => (list.kind === 'list' ? list.items : list.pairs).length;

/** An entry as the item of a block list. A person's text of it is kept as `written`, with its comments. */
function itemOf(entry: IntentEntry, written: string | undefined, indent: string): string {
  if (written === undefined) return block([entry], indent);
  const lines = splitLines(written.trimEnd()).filter((line) => !/^(---|\.\.\.)\s*$/.test(line));
  const first = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  const lead = (at: number): string => (at < first ? '' : at === first ? '- ' : '  ');
  return lines.map((line, at) => `\n${line && indent + lead(at) + line}`).join('');
}

function append(text: string, list: List | Mapping, entry: IntentEntry, written: string | undefined): string {
  const { id, ...fields } = entry;
  if (list.flow) {
    const item = list.kind === 'list' ? JSON.stringify(entry) : `${JSON.stringify(id)}: ${JSON.stringify(fields)}`;
    return splice(text, list.start + 1, list.start + 1, members(list) > 0 ? `${item}, ` : item);
  }
  const end = blockEnd(text, list);
  const indent = indentAt(text, list.start);
  return splice(
    text,
    end,
    end,
    list.kind === 'list' ? itemOf(entry, written, indent) : block({ [id]: fields }, indent),
  );
}

export function addIntent(text: string, entry: IntentEntry, written?: string): string {
  const documents = parseYaml(text);
  const holder = documents.map(holderIn).findLast(Boolean);
  const [key, list] = pairOf(holder, LIST_KEYS) ?? [undefined, documents.findLast(({ kind }) => kind === 'list')];
  const inFlow = holder?.kind === 'map' && holder.flow;
  if (list && list.kind !== 'scalar' && (members(list) > 0 || inFlow || !key))
    return append(text, list, entry, written);
  if (key && !inFlow) {
    const colon = text.indexOf(':', key.end) + 1;
    const end = lineEnd(text, colon);
    const comment = /\s+#.*/.exec(text.slice(colon, end))?.[0] ?? '';
    return splice(text, colon, end, comment + itemOf(entry, written, `${indentAt(text, key.start)}  `));
  }
  const apart = documents.some((document) => entriesIn(text, document).length > 0) ? '\n---' : '';
  const kept = text.trimEnd();
  return splice(
    kept,
    kept.length,
    kept.length,
    `${apart}\nactive_intents:${itemOf(entry, written, '  ')}\n`.slice(kept ? 0 : 1),
  );
}

/** It names no intent, so branches that each add it make the same change, which git merges. */
export const POINTER = '# New intents may wait in ./intents/, and count already. "orch intent fold" moves them here.\n';

/** Puts the pointer first, or under a first line that opens a block, since `setDefault` writes above that. */
export function addPointer(text: string): string {
  if (/#.*orch intent fold/.test(text)) return text;
  const at = /^\w+:[ \t]*\r?\n(?=\s*(- |#|[\w-]+:\s*\n))(?!.*\{)/.exec(text)?.[0].length ?? 0;
  return splice(text, at, at, POINTER);
}
