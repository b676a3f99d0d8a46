import { compileScope, firstTooIntricate, flawInGlob, tidyGlob } from '../../../analysis/scope/compile.js';
import { ORCHESTRATION } from '../../../platform/project.js';
import { clip, grouped, oneLine } from '../../../platform/text.js';
import { failAt, inFile } from '../../../platform/yaml/events.js';
import { isEmpty, parseYaml } from '../../../platform/yaml/tree.js';
import { type Added, type Intent, type Intents, LIST_FILE } from '../intent.js';
import type { IntentEntry } from './format.js';
import { scopeOf } from './scope-shapes.js';
import { defaultsIn, type Entry, entriesIn, fieldOf, STATUS_KEYS, sentencesOf, statusFrom } from './shapes.js';
import { validateIntents } from './validators.generated.js';

/** What YAML makes of `\a`, `\n`, `\P` and their like between double quotes. */
const ESCAPED = /[\p{Cc}\u2028\u2029]/u;
const NAME_KEYS = ['name', 'title', 'task', 'summary', 'description'];
const CRITERIA_KEYS = ['acceptance_criteria', 'acceptance', 'criteria', 'definition_of_done'];

function intentOf(text: string, { node, id }: Entry): Intent {
  const statusNode = fieldOf(node, STATUS_KEYS);
  const [word = 'pending'] = sentencesOf(statusNode);
  const unknown = `"${clip(word, 40)}" is not a status; use pending, in_progress, blocked, done or abandoned`;
  const status = statusFrom(word) ?? failAt(text, statusNode?.start ?? node.start, unknown);
  const scope = scopeOf(text, node).map(({ glob, at }) => {
    const typed = at.quoted && ESCAPED.test(glob) ? 'has a backslash inside double quotes; write it with /' : undefined;
    const flaw = typed ?? flawInGlob(tidyGlob(glob));
    return flaw ? failAt(text, at.start, `the scope ${clip(JSON.stringify(glob), 60)} ${flaw}`) : tidyGlob(glob);
  });
  const name = clip(oneLine(sentencesOf(fieldOf(node, NAME_KEYS))[0] ?? ''), 200);
  const constraints = sentencesOf(fieldOf(node, ['constraints']));
  const criteria = sentencesOf(fieldOf(node, CRITERIA_KEYS));
  const entry: IntentEntry = {
    id: id.value.trim(),
    name,
    status,
    owned_scope: scope,
    constraints,
    acceptance_criteria: criteria,
  };
  const error = validateIntents({ active_intents: [entry] }) ? undefined : validateIntents.errors?.[0];
  if (error) failAt(text, id.start, `this intent's ${error.instancePath.split('/')[3]} ${error.message}`);
  return { id: entry.id, name, status, scope, constraints, criteria, ...compileScope(scope) };
}

export const MAX_BYTES = 256 * 1024;
export const MAX_INTENTS = 1000;
/** Each is compiled, and aliases can repeat a long list for every intent. */
export const MAX_GLOBS = 10_000;

function readIntents(text: string): Intents {
  const documents = parseYaml(text);
  const entries = documents.flatMap((document) => entriesIn(text, document));
  const ids = new Set<string>();
  let globs = 0;
  for (const { id, node } of entries) {
    if (ids.size === ids.add(id.value.trim()).size) failAt(text, id.start, `duplicate intent id ${id.value}`);
    if (ids.size > MAX_INTENTS) failAt(text, id.start, `there are more than ${MAX_INTENTS} intents`);
    globs += scopeOf(text, node).length;
    if (globs > MAX_GLOBS) failAt(text, id.start, `the scopes have more than ${grouped(MAX_GLOBS)} globs`);
  }
  const selected = defaultsIn(documents).find(([, node]) => !isEmpty(node))?.[1];
  const all = entries.map((entry) => intentOf(text, entry));
  const slow = firstTooIntricate(all);
  if (slow) {
    const at = entries[all.indexOf(slow.owner)]?.id.start ?? 0;
    failAt(text, at, `the scope ${clip(JSON.stringify(slow.glob), 120)} has too many alternatives to match in time`);
  }
  return {
    all,
    defaultId: selected?.kind === 'scalar' ? selected.value.trim() : undefined,
  };
}

/** Throws an `InputError` that names the file, the line and the cause. */
export function parseIntents(text: string): Intents {
  return inFile(`${ORCHESTRATION}/${LIST_FILE}`, () => readIntents(text));
}

/** A file that holds the fields of one intent. `file` is its path from `.orchestration`. */
export function parseAdded(text: string, file: string): Added {
  return inFile(`${ORCHESTRATION}/${file}`, () => {
    const documents = parseYaml(text);
    const [entry, second] = documents.flatMap((document) => entriesIn(text, document));
    if (entry && !second && documents.includes(entry.node)) return { ...intentOf(text, entry), file };
    return failAt(text, second?.id.start ?? 0, `this file must hold one intent, with "id:" at the start of a line`);
  });
}
