/** Finds the intents and their fields in the shapes that people write. */
import { looseKey } from '../../../platform/text.js';
import { failAt } from '../../../platform/yaml/events.js';
import { isEmpty, type Mapping, type Node, pairOf, type Scalar } from '../../../platform/yaml/tree.js';
import type { Status } from '../intent.js';

export const LIST_KEYS = ['active_intents', 'intents'];
export const DEFAULT_KEYS = [
  'active_intent_id',
  'active_intent',
  'current_intent_id',
  'current_intent',
  'selected_intent_id',
  'selected_intent',
];
export const STATUS_KEYS = ['status', 'state'];
const ID_KEYS = ['id', 'intent_id'];
export const SCOPE_KEYS = [
  'owned_scope',
  'owned_scopes',
  'owned_paths',
  'owned_files',
  'scope',
  'scopes',
  'allowed_paths',
  'paths',
  'files',
];

const STATUS_WORDS: Record<Status, string> = {
  pending:
    'pending available draft planned planning todo notstarted inactive open new ready backlog proposed queued approved created',
  in_progress:
    'inprogress active started doing wip ongoing working current running implementing review inreview underreview testing',
  blocked: 'blocked paused onhold hold waiting suspended deferred locked stalled',
  done: 'done completed complete finished closed resolved merged shipped verified implemented released archived',
  abandoned:
    'abandoned cancelled canceled dropped rejected wontfix wontdo obsolete superseded aborted deprecated failed',
};

export function statusFrom(word: string): Status | undefined {
  const key = looseKey(word.normalize('NFKC')).replace(/[^a-z]/g, '');
  return (Object.keys(STATUS_WORDS) as Status[]).find((status) => STATUS_WORDS[status].split(' ').includes(key));
}

export interface Entry {
  node: Mapping;
  id: Scalar;
}

/** The mapping that holds the list of intents: the document itself, or one that it wraps. */
export function holderIn(document: Node): Node | undefined {
  const nested = document.kind === 'map' ? document.pairs.map(([, value]) => value) : [];
  return [document, ...nested].find((node) => pairOf(node, LIST_KEYS));
}

/** Where the default selection is written: an id, or a mapping that has one. */
export function defaultsIn(documents: readonly Node[]): [Scalar, Node][] {
  return documents
    .flatMap((document) => [document, holderIn(document)])
    .flatMap((holder) => {
      const pair = pairOf(holder, DEFAULT_KEYS);
      return pair ? [pairOf(pair[1], ID_KEYS) ?? pair] : [];
    });
}

/** A field of an intent, or of its `metadata`. */
export function fieldOf(intent: Node, names: readonly string[]): Node | undefined {
  const places = [intent, pairOf(intent, ['metadata'])?.[1]];
  return places.flatMap((place) => names.map((name) => pairOf(place, [name])?.[1])).find((node) => !isEmpty(node));
}

function entriesOf(text: string, list: Node | undefined): Entry[] {
  if (!list || isEmpty(list)) return [];
  if (list.kind === 'scalar') return failAt(text, list.start, 'the intents must be a list, each with an id');
  const members: [Scalar | undefined, Node][] =
    list.kind === 'map' ? list.pairs : list.items.map((item) => [undefined, item]);
  return members.flatMap(([key, node]): Entry[] => {
    if (isEmpty(node) && !key) return [];
    const id = fieldOf(node, ID_KEYS) ?? key;
    if (node.kind === 'map' && id?.kind === 'scalar') return [{ node, id }];
    return failAt(text, key?.start ?? node.start, key ? `intent ${key.value} has no fields` : 'this intent has no id');
  });
}

export function entriesIn(text: string, document: Node): Entry[] {
  const holder = holderIn(document);
  if (holder) {
    const lists = LIST_KEYS.flatMap((name) => pairOf(holder, [name])?.[1] ?? []);
    const onlyIds = (list: Node): boolean =>
      lists.length > 1 && list.kind === 'list' && list.items.every(({ kind }) => kind === 'scalar');
    return lists.filter((list) => !onlyIds(list)).flatMap((list) => entriesOf(text, list));
  }
  if (document.kind !== 'map') return entriesOf(text, document);
  const id = pairOf(document, ID_KEYS)?.[1];
  if (id?.kind === 'scalar') return [{ node: document, id }];
  // Intents under a misspelt key must not read as "no intents", which would open the gate.
  const stray = document.pairs.find(
    ([, value]) => value.kind === 'list' && value.items.some((item) => pairOf(item, ID_KEYS)),
  );
  if (stray) failAt(text, stray[0].start, `intents go under "active_intents", not "${stray[0].value}"`);
  const keyed = document.pairs.filter(([, value]) => pairOf(value, SCOPE_KEYS));
  return entriesOf(text, { ...document, pairs: keyed });
}

/** Sentences, from a list, a block of text, or objects such as `{type, rule}`. */
export function sentencesOf(node: Node | undefined): string[] {
  if (!node || isEmpty(node)) return [];
  if (node.kind === 'scalar') return [node.value.trim()];
  if (node.kind === 'list') return node.items.flatMap(sentencesOf);
  const main = pairOf(node, ['rule', 'text', 'description', 'criterion', 'criteria', 'constraint', 'name']);
  return main
    ? sentencesOf(main[1])
    : node.pairs.map(([key, value]) => `${key.value}: ${sentencesOf(value).join('; ')}`);
}
