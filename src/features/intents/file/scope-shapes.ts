/** Finds an intent's globs. No scope means the whole repository, so one that is not understood is an error. */
import { looseKey } from '../../../platform/text.js';
import { failAt } from '../../../platform/yaml/events.js';
import { isEmpty, type Mapping, type Node, pairOf, type Scalar } from '../../../platform/yaml/tree.js';
import { fieldOf, SCOPE_KEYS } from './shapes.js';

const ALLOW_KEYS = [
  'paths',
  'files',
  'include',
  'includes',
  'allow',
  'allowed',
  'allowed_paths',
  'globs',
  'patterns',
  'directories',
  'dirs',
  'path',
  'glob',
  'pattern',
];
const FORBID_KEYS = [
  'forbidden',
  'forbidden_paths',
  'exclude',
  'excludes',
  'excluded',
  'excluded_paths',
  'deny',
  'denied',
];

export interface Glob {
  glob: string;
  at: Scalar;
}

function globsOf(text: string, node: Node | undefined, forbidden: boolean, listed: boolean = false): Glob[] {
  if (!node || isEmpty(node)) return [];
  if (node.kind === 'list') return node.items.flatMap((item) => globsOf(text, item, forbidden, true));
  if (node.kind === 'map') {
    if (node.pairs.length > 0 && !pairOf(node, [...ALLOW_KEYS, ...FORBID_KEYS])) {
      failAt(text, node.start, 'a scope is a list of paths, or has "paths" and "forbidden"');
    }
    const under = (names: readonly string[], negate: boolean): Glob[] =>
      names.flatMap((name) => globsOf(text, pairOf(node, [name])?.[1], negate));
    return [...under(ALLOW_KEYS, forbidden), ...under(FORBID_KEYS, true)];
  }
  const parts = listed
    ? [node.value]
    : node.value.split(/[\n;]|,(?![^{]*\})/).map((part) => part.replace(/^\s*- /, ''));
  return parts
    .filter((part) => part.trim())
    .map((part) => ({ glob: forbidden ? `!${part.trim().replace(/^!/, '')}` : part, at: node }));
}

/** A `scope` that is a sentence describes the work, and names no paths. */
function isProse(node: Node | undefined): boolean {
  return (
    node?.kind === 'scalar' &&
    node.value.split(/[\n,;]/).some((part) => /^[^/\\*]+\s+[^/\\*]+\s/.test(part.trim().replace(/^- /, '')))
  );
}

/** One letter added, lost or changed, or two swapped. */
function isSlipOf(typed: string, word: string): boolean {
  const shortened = (one: string): string[] => [one, ...[...one].map((_, at) => one.slice(0, at) + one.slice(at + 1))];
  return (
    typed !== word && typed.length <= word.length + 1 && shortened(typed).some((one) => shortened(word).includes(one))
  );
}

export function scopeOf(text: string, intent: Mapping): Glob[] {
  const scope = fieldOf(intent, SCOPE_KEYS);
  const described = isProse(scope) && scope === fieldOf(intent, ['scope']);
  const owned = described ? [] : globsOf(text, scope, false);
  const slip = owned.length === 0 && intent.pairs.find(([key]) => isSlipOf(looseKey(key.value), 'ownedscope'))?.[0];
  if (slip && !pairOf(intent, SCOPE_KEYS)) failAt(text, slip.start, `"${slip.value}" is not read; write owned_scope`);
  return [...owned, ...globsOf(text, fieldOf(intent, FORBID_KEYS), true)];
}
