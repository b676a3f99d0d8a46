/** `orch intent add` and `orch intent fold`. */
import { relative, resolve } from 'node:path';
import { flawInGlob, tidyGlob, withForwardSlashes } from '../../analysis/scope/compile.js';
import type { JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { type Project, toPosix } from '../../platform/project.js';
import { print, printJson } from '../../platform/terminal.js';
import { listed, oneLine } from '../../platform/text.js';
import { nativePath } from '../../platform/typed-path.js';
import { outranked } from './added/read.js';
import { addApart, fold, mayBeMerged } from './added/write.js';
import { addIntent } from './file/edit.js';
import type { IntentEntry } from './file/format.js';
import { rewriteIntents } from './file/rewrite.js';
import { asJson, fileOf, findIntent, type Intent, LIST_FILE } from './intent.js';
import { requireIntents } from './load.js';

interface AddFlags extends JsonFlag {
  name?: string;
  scope?: string[];
  constraint?: string[];
  criterion?: string[];
}

/** Scopes start at the project's root. A path typed from here, or in full, would otherwise silently own something else. */
function fromRoot({ root }: Project, typed: string): string {
  const [, negation = '', bare = ''] = /^\s*(!?)(.*?)\s*$/s.exec(typed) ?? [];
  const path = withForwardSlashes(nativePath(bare));
  if (!/^\.\.?(\/|$)/.test(path) && !toPosix(`${path}/`).startsWith(toPosix(`${root}/`))) return typed.trim();
  // An escape is kept from `resolve`, which on Windows would take it for a separator.
  const inside = toPosix(relative(root, resolve(path.replaceAll('\\', '\0')))).replaceAll('\0', '\\');
  return negation + (inside ? inside + (path.endsWith('/') ? '/' : '') : '**');
}

function addToList(project: Project, entry: IntentEntry): Intent | undefined {
  // Nothing can conflict now, so those that waited come along. One that has a namesake is the person's to settle.
  if (outranked(requireIntents(project)).length === 0) fold(project);
  const after = rewriteIntents(
    project,
    (text) => addIntent(text, entry),
    (one) => !!findIntent(one, entry.id),
    entry.id,
  );
  return findIntent(after, entry.id);
}

export function add(
  project: Project,
  typed: string,
  title: string | undefined,
  { name = title, scope: globs, constraint, criterion, json }: AddFlags,
): void {
  const id = typed.trim();
  if (!id) throw new InputError('an intent needs an id');
  const scope = globs?.flatMap((glob) => glob.split(/,(?![^{]*\})/)).map((glob) => fromRoot(project, glob));
  for (const glob of scope ?? []) {
    const flaw = glob ? flawInGlob(tidyGlob(glob)) : 'is empty';
    if (flaw) throw new InputError(`the scope ${JSON.stringify(glob)} ${flaw}`);
  }
  if (findIntent(requireIntents(project), id)) throw new InputError(`there is already an intent ${id}`);
  const fields = {
    id,
    name,
    status: 'pending',
    owned_scope: scope,
    constraints: constraint,
    acceptance_criteria: criterion,
  };
  const entry = JSON.parse(JSON.stringify(fields));
  const intent = mayBeMerged(project) ? addApart(project, entry) : addToList(project, entry);
  const owned = intent?.scope.join(', ') || 'the whole repository';
  if (json) printJson(intent && asJson(intent));
  else
    print(
      oneLine(`Added ${id}, owning ${owned}. Agents now select an intent before they change files.`),
      ...(intent?.file
        ? [
            `It is in ${fileOf(intent)}, so that branches merge without a conflict.`,
            `Once it is merged, "orch intent fold" moves it into ${LIST_FILE}.`,
          ]
        : []),
    );
}

export function foldIn(project: Project, { json }: JsonFlag): void {
  const { folded, dropped } = fold(project);
  const lines = [
    ...(folded.length > 0 ? [`Moved ${listed(folded, 10)} into ${LIST_FILE}.`] : []),
    ...dropped.map((file) => `Removed ${file}: ${LIST_FILE} has that id already.`),
  ];
  if (json) printJson({ folded, dropped });
  else if (lines.length === 0) print(`Every intent is in ${LIST_FILE} already.`);
  else print(...lines.map(oneLine), 'Commit and push this soon: two branches that fold different intents conflict.');
}
