/** Changes to a rules file, made as splices so that people's comments and layout stay. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ConfigFile, requireConfig } from '../../../engine/config-file.js';
import { InputError } from '../../../platform/errors.js';
import { encodedLike, unlessMissing, writeAtomic } from '../../../platform/files.js';
import { yaml } from '../../../platform/libraries.cjs';
import { unlinked } from '../../../platform/links.js';
import { ORCHESTRATION, type Project } from '../../../platform/project.js';
import { decode } from '../../../platform/text.js';
import { block, blockEnd, indentAt, lineEnd, lineStart, splice } from '../../../platform/yaml/splice.js';
import { pairOf, parseYaml } from '../../../platform/yaml/tree.js';
import type { Rule } from '../rule.js';
import type { RuleEntry } from './format.js';
import { listIn, parseRules } from './parse.js';

type RulesFile = ConfigFile<Rule[]>;

const TEMPLATE = '# yaml-language-server: $schema=./schemas/rules.schema.json\n';

/** The rule that an entry stands for. Throws an `InputError` that gives the cause. */
export function ruleFrom(entry: RuleEntry, file: RulesFile): Rule {
  try {
    return parseRules(yaml().dump([entry], { skipInvalid: true }), file.name)[0] as Rule;
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message.replace(/^\S+:\d+: /, '')) : error;
  }
}

function withRule(text: string, entry: RuleEntry): string {
  const document = parseYaml(text).findLast((one) => one.kind !== 'scalar');
  const [key] = pairOf(document, ['rules']) ?? [];
  const list = document && listIn(document);
  if (list?.kind === 'list' && list.items.length > 0) {
    if (list.flow) return splice(text, list.start + 1, list.start + 1, `${JSON.stringify(entry)}, `);
    const end = blockEnd(text, list);
    return splice(text, end, end, block([entry], indentAt(text, list.start)));
  }
  if (!key) {
    const kept = text.trimEnd();
    return splice(text, kept.length, text.length, `${block({ rules: [entry] }, '')}\n`.slice(kept ? 0 : 1));
  }
  const colon = text.indexOf(':', key.end) + 1;
  const end = lineEnd(text, colon);
  return splice(text, colon, end, (/\s+#.*/.exec(text.slice(colon, end))?.[0] ?? '') + block([entry], '  '));
}

function withoutRule(text: string, index: number): string {
  const item = parseYaml(text)
    .map(listIn)
    .flatMap((list) => (list?.kind === 'list' ? list.items : []))
    .filter(({ kind }) => kind === 'map')[index];
  if (!item) return text;
  const end = blockEnd(text, item);
  const start = lineStart(text, text.lastIndexOf('-', item.start));
  return text.slice(0, start) + text.slice(end).replace(/^\r?\n/, '');
}

/** Writes an edit only if the file then holds the `expected` rules, so an unusual layout can never be damaged. */
function rewrite(project: Project, file: RulesFile, edit: (text: string) => string, expected: readonly Rule[]): void {
  const path = unlinked(project, join(project.dir, file.name));
  const bytes = unlessMissing(() => readFileSync(path));
  const text = edit(bytes ? decode(bytes) : TEMPLATE);
  const label = `${ORCHESTRATION}/${file.name}`;
  if (Buffer.byteLength(text) > file.maxBytes) throw new InputError(`${label} would be over ${file.maxBytes >> 10} KB`);
  const gist = (rules: readonly Rule[]): string => String(rules.map((rule) => JSON.stringify(rule)).sort());
  let cause = 'has a layout that orch cannot edit safely; please make this change by hand';
  try {
    if (gist(file.parse(text)) === gist(expected)) cause = '';
  } catch (error) {
    if (/more than \d+ rules/.test(String(error))) throw error;
  }
  if (cause) throw new InputError(`${label} ${cause}`);
  writeAtomic(path, encodedLike(bytes, text));
}

export function addRule(project: Project, file: RulesFile, typed: RuleEntry): Rule {
  const entry: RuleEntry = JSON.parse(JSON.stringify(typed));
  const rule = ruleFrom(entry, file);
  rewrite(project, file, (text) => withRule(text, entry), [...(requireConfig(project, file) ?? []), rule]);
  return rule;
}

export function removeRule(project: Project, file: RulesFile, id: string): void {
  const rules = requireConfig(project, file) ?? [];
  const index = rules.findIndex((rule) => rule.id === id);
  rewrite(project, file, (text) => withoutRule(text, index), rules.toSpliced(index, 1));
}
