import { join, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { requireSettings } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { isSelectionExpected } from '../../engine/workspace/disk-files.js';
import { filesChangedUnder } from '../../history/queries/intent-files.js';
import { ADAPTERS } from '../../hosts/adapters.js';
import { Plan } from '../../hosts/install/plan.js';
import { here, JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { type Project, toPosix } from '../../platform/project.js';
import { print, printFields, printJson } from '../../platform/terminal.js';
import { listed, oneLine } from '../../platform/text.js';
import { currentSnapshot } from '../../store/cache/snapshot-cache.js';
import { briefOn } from './briefing.js';
import { addIntent, markDone, setDefault } from './file/edit.js';
import { parseIntents } from './file/parse.js';
import { findIntent, type Intent, type Intents, isOpen, openIntents, owns } from './intent.js';
import { INTENTS_FILE, requireIntents } from './load.js';
import { flawInGlob, tidyGlob } from './scope.js';
import { cannotSelect, intentContext } from './wording.js';

interface AddFlags extends JsonFlag {
  name?: string;
  scope?: string[];
  constraint?: string[];
  criterion?: string[];
}

function asJson({ id, name, status, scope, constraints, criteria }: Intent): object {
  return { id, name, status, ownedScope: scope, constraints, acceptanceCriteria: criteria };
}

function lookUp(id: string): { project: Project; intents: Intents; intent: Intent } {
  const project = here();
  const intents = requireIntents(project);
  const intent = findIntent(intents, id);
  if (!intent) throw new InputError(cannotSelect(intents, id));
  return { project, intents, intent };
}

/** Writes an edit only if the file then reads as `expected`, so an unusual layout can never be damaged. */
function rewrite(
  project: Project,
  edit: (text: string) => string,
  expected: (after: Intents) => boolean,
  changed?: string,
): Intents {
  const plan = new Plan(project);
  const path = join(project.dir, INTENTS_FILE.name);
  const text = edit(plan.read(path) ?? '');
  const after = parseIntents(text);
  const others = ({ all }: Intents): string => JSON.stringify(all.filter(({ id }) => id !== changed));
  if (!expected(after) || others(after) !== others(requireIntents(project))) {
    throw new InputError(
      `${plan.label(path)} has a layout that orch cannot edit safely; please make this change by hand`,
    );
  }
  plan.write(path, text);
  plan.apply();
  return after;
}

function list({ json }: JsonFlag): void {
  const { all, defaultId } = requireIntents(here());
  const row = ({ id, status, name, scope }: Intent): [string, string] => [
    id === defaultId ? `${id} (default)` : id,
    `${status.padEnd(11)}  ${name ? `${name}: ` : ''}${listed(scope, 3) || 'the whole repository'}`,
  ];
  if (json) printJson(all.map(asJson));
  else if (all.length > 0) printFields(all.map(row));
  else print('No intents are declared, so nothing is gated. Add one: orch intent add ID --scope "src/auth/**"');
}

function show(id: string, { json }: JsonFlag): void {
  const { project, intent } = lookUp(id);
  const files = filesChangedUnder(project, intent.id);
  if (json) printJson({ ...asJson(intent), files });
  else
    print(
      intentContext(intent, { files: [], lessons: '' }),
      files.length > 0 ? 'Changed files:' : 'It has changed no file yet.',
      ...files.map((file) => `- ${oneLine(file)}`),
    );
}

/** Scopes start at the project's root. A path typed from here, or in full, would otherwise silently own something else. */
function fromRoot({ root }: Project, typed: string): string {
  const [, negation = '', path = ''] = /^\s*(!?)(.*?)\s*$/s.exec(typed) ?? [];
  if (!/^\.\.?(\/|$)/.test(path) && !toPosix(`${path}/`).startsWith(toPosix(`${root}/`))) return typed.trim();
  const inside = toPosix(relative(root, resolve(path)));
  return negation + (inside ? inside + (path.endsWith('/') ? '/' : '') : '**');
}

function add(
  typed: string,
  title: string | undefined,
  { name = title, scope: globs, constraint, criterion, json }: AddFlags,
): void {
  const project = here();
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
  const intent = findIntent(
    rewrite(
      project,
      (text) => addIntent(text, entry),
      (after) => !!findIntent(after, id),
      id,
    ),
    id,
  );
  if (json) printJson(intent && asJson(intent));
  else
    print(
      oneLine(
        `Added ${id}, owning ${intent?.scope.join(', ') || 'the whole repository'}. Agents now select an intent before they change files.`,
      ),
    );
}

/** In an agent's shell the hook records the choice for that session. For a person it becomes the file's default. */
function select(id: string, flags: JsonFlag & { default?: boolean }): void {
  const { project, intents, intent } = lookUp(id);
  if (!isOpen(intent)) throw new InputError(cannotSelect(intents, id));
  const inAgent = ADAPTERS.some((adapter) => process.env[adapter.sessionVariable]) || isSelectionExpected(project, id);
  const asDefault = flags.default || !inAgent;
  if (asDefault)
    rewrite(
      project,
      (text) => setDefault(text, intent.id),
      (after) => after.defaultId === intent.id,
    );
  const context = briefOn(project, requireSettings(project), currentSnapshot(project), intent);
  if (flags.json) printJson({ ...asJson(intent), default: asDefault, context });
  else
    print(
      ...context.split('\n').map(oneLine),
      '',
      asDefault
        ? 'It is now the default for sessions that have not chosen.'
        : "It is selected for this agent's session.",
    );
}

function done(id: string, { json }: JsonFlag): void {
  const { project, intent } = lookUp(id);
  const isDone = (after: Intents): boolean => findIntent(after, intent.id)?.status === 'done';
  const left = openIntents(rewrite(project, (text) => markDone(text, intent.id), isDone, intent.id)).length;
  if (json) printJson(asJson({ ...intent, status: 'done' }));
  else print(oneLine(`${intent.id} is done.${left === 0 ? ' No intent is open now, so nothing is gated.' : ''}`));
}

function check(id: string, typed: string, { json }: JsonFlag): void {
  const { project, intents, intent } = lookUp(id);
  const workspace = new DiskWorkspace(project);
  const place = workspace.locate(typed.replaceAll('\\', '/'), process.cwd());
  const { path } = place;
  const inScope = path !== undefined && owns(intent, path);
  const owners = openIntents(intents)
    .filter((one) => path !== undefined && owns(one, path))
    .map((one) => one.id);
  const free = workspace.files.governed([place]).length === 0;
  const note = free
    ? ' The gate lets it pass: git ignores it, or it is outside the repository.'
    : ` Owned by: ${owners.join(', ') || 'no open intent'}.`;
  if (!inScope) process.exitCode = 1;
  if (json) printJson({ intent: intent.id, path: path ?? null, inScope, free, owners });
  else
    print(
      oneLine(`${path ?? typed} is ${inScope ? 'in' : 'outside'} the scope of ${intent.id}.${inScope ? '' : note}`),
    );
}

export function register(program: Command): void {
  const intent = program.command('intent').description('declare the work that agents may do, and where');
  const sub = (usage: string, description: string, isDefault: boolean = false): Command =>
    intent
      .command(usage, { isDefault })
      .description(description)
      .option(...JSON_FLAG);
  sub('list', 'list the intents', true).action(list);
  sub('show <id>', 'show an intent and the files changed under it').action(show);
  sub('add <id> [name]', 'add a pending intent')
    .option('--name <text>', 'what the work is')
    .option('--scope <glob...>', 'what it may change; a leading ! takes away (default: everything)')
    .option('--constraint <text...>', 'a rule for the agent')
    .option('--criterion <text...>', 'an acceptance criterion')
    .action(add);
  sub('select <id>', "select an intent: for the session in an agent's shell, otherwise as the default")
    .option('--default', "make it the default even from an agent's shell")
    .action(select);
  sub('done <id>', 'mark an intent as done').action(done);
  sub('check <id> <path>', "exit 0 if the path is in the intent's scope, and 1 if not").action(check);
}
