import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { flawInGlob, tidyGlob } from '../../analysis/scope/compile.js';
import { ownersAmong, owns } from '../../analysis/scope/match.js';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { requireSettings } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { type Project, toPosix } from '../../platform/project.js';
import { print, printFields, printJson, warn } from '../../platform/terminal.js';
import { listed, oneLine } from '../../platform/text.js';
import { briefOn } from './briefing.js';
import { isSelectionExpected } from './expected-selection.js';
import { addIntent, markDone, setDefault } from './file/edit.js';
import { rewriteIntents } from './file/rewrite.js';
import { findIntent, type Intent, type Intents, isOpen, openIntents } from './intent.js';
import { requireIntents } from './load.js';
import { cannotSelect, intentContext } from './wording.js';

interface AddFlags extends JsonFlag {
  name?: string;
  scope?: string[];
  constraint?: string[];
  criterion?: string[];
}

/** The verdict of `orch check`, as `--json` gives it and as lines that warn of it. */
type Review = (engine: Engine) => { json: object; warnings: string[] };

function asJson({ id, name, status, scope, constraints, criteria }: Intent): object {
  return { id, name, status, ownedScope: scope, constraints, acceptanceCriteria: criteria };
}

function lookUp({ project }: Engine, id: string): { project: Project; intents: Intents; intent: Intent } {
  const intents = requireIntents(project);
  const intent = findIntent(intents, id);
  if (!intent) throw new InputError(cannotSelect(intents, id));
  return { project, intents, intent };
}

/** Every file that a write changed under an intent, over the whole ledger. */
function filesChangedUnder({ store }: Engine, intent: string): string[] {
  const files = new Set<string>();
  for (const event of store.read()) {
    if (event.type === 'tool.completed' && event.intent === intent)
      for (const { path } of event.changes ?? []) files.add(path);
  }
  return [...files].sort();
}

function list({ project }: Engine, { json }: JsonFlag): void {
  const { all, defaultId } = requireIntents(project);
  const row = ({ id, status, name, scope }: Intent): [string, string] => [
    id === defaultId ? `${id} (default)` : id,
    `${status.padEnd(11)}  ${name ? `${name}: ` : ''}${listed(scope, 3) || 'the whole repository'}`,
  ];
  if (json) printJson(all.map(asJson));
  else if (all.length > 0) printFields(all.map(row));
  else print('No intents are declared, so nothing is gated. Add one: orch intent add ID --scope "src/auth/**"');
}

function show(engine: Engine, id: string, { json }: JsonFlag): void {
  const { intent } = lookUp(engine, id);
  const files = filesChangedUnder(engine, intent.id);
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
  { project }: Engine,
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
  const intent = findIntent(
    rewriteIntents(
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
function select(cli: Cli, id: string, flags: JsonFlag & { default?: boolean }): void {
  const engine = cli.open();
  const { project, intents, intent } = lookUp(engine, id);
  if (!isOpen(intent)) throw new InputError(cannotSelect(intents, id));
  const inAgent = cli.isAgentShell() || isSelectionExpected(project, id);
  const asDefault = flags.default || !inAgent;
  if (asDefault)
    rewriteIntents(
      project,
      (text) => setDefault(text, intent.id),
      (after) => after.defaultId === intent.id,
    );
  requireSettings(project);
  const context = briefOn(engine, intent);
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

function done(engine: Engine, id: string, { json }: JsonFlag, review: Review): void {
  const { project, intent } = lookUp(engine, id);
  // Before the file changes, which would count as uncommitted work.
  const verdict = review(engine);
  const isDone = (after: Intents): boolean => findIntent(after, intent.id)?.status === 'done';
  const left = openIntents(rewriteIntents(project, (text) => markDone(text, intent.id), isDone, intent.id)).length;
  if (json) printJson({ ...asJson({ ...intent, status: 'done' }), check: verdict.json });
  else print(oneLine(`${intent.id} is done.${left === 0 ? ' No intent is open now, so nothing is gated.' : ''}`));
  if (!json && verdict.warnings.length > 0) warn(verdict.warnings.join('\n'));
}

function check(engine: Engine, id: string, typed: string, { json }: JsonFlag): void {
  const { project, intents, intent } = lookUp(engine, id);
  const workspace = new DiskWorkspace(project);
  const place = workspace.locate(typed.replaceAll('\\', '/'), process.cwd());
  const { path } = place;
  const inScope = path !== undefined && owns(intent, path);
  const owners = path === undefined ? [] : ownersAmong(openIntents(intents), path).map((one) => one.id);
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

function register(program: Command, cli: Cli, review: Review): void {
  const intent = program.command('intent').description('declare the work that agents may do, and where');
  const sub = (usage: string, description: string, isDefault: boolean = false): Command =>
    intent
      .command(usage, { isDefault })
      .description(description)
      .option(...JSON_FLAG);
  sub('list', 'list the intents', true).action((flags) => list(cli.open(), flags));
  sub('show <id>', 'show an intent and the files changed under it').action((id, flags) => show(cli.open(), id, flags));
  sub('add <id> [name]', 'add a pending intent')
    .option('--name <text>', 'what the work is')
    .option('--scope <glob...>', 'what it may change; a leading ! takes away (default: everything)')
    .option('--constraint <text...>', 'a rule for the agent')
    .option('--criterion <text...>', 'an acceptance criterion')
    .action((id, name, flags) => add(cli.open(), id, name, flags));
  sub('select <id>', "select an intent: for the session in an agent's shell, otherwise as the default")
    .option('--default', "make it the default even from an agent's shell")
    .action((id, flags) => select(cli, id, flags));
  sub('done <id>', 'mark an intent as done, and warn of what "orch check" finds').action((id, flags) =>
    done(cli.open(), id, flags, review),
  );
  sub('check <id> <path>', "exit 0 if the path is in the intent's scope, and 1 if not").action((id, path, flags) =>
    check(cli.open(), id, path, flags),
  );
}

/** `review` is passed in, because it rests on features that come after this one. */
export const intentCommand = (review: Review): Subcommand => ({
  job: 'daily',
  examples: [
    'orch intent add AUTH-1 --name "Token refresh" --scope "src/auth/**"',
    'orch intent check AUTH-1 src/auth/token.ts',
    'orch intent done AUTH-1',
  ],
  register: (program, cli) => register(program, cli, review),
});
