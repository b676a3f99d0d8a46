import type { Command } from 'commander';
import { ownersAmong, owns } from '../../analysis/scope/match.js';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { requireSettings } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { print, printFields, printJson, warn } from '../../platform/terminal.js';
import { listed, oneLine } from '../../platform/text.js';
import { add, foldIn } from './add-command.js';
import { outranked } from './added/read.js';
import { briefOn } from './briefing.js';
import { isSelectionExpected } from './expected-selection.js';
import { markDone, setDefault } from './file/edit.js';
import { rewriteAdded, rewriteIntents } from './file/rewrite.js';
import {
  asJson,
  findIntent,
  type Intent,
  type Intents,
  isOpen,
  LIST_FILE,
  localIntent,
  openIntents,
} from './intent.js';
import { requireIntents } from './load.js';
import { chooseLocally, localChoice } from './local-choice.js';
import { cannotSelect, intentContext } from './wording.js';

/** The verdict of `orch check`, as `--json` gives it and as lines that warn of it. */
type Review = (engine: Engine) => { json: object; warnings: string[] };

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

/** What the list alone would not show. */
function notesOn(intents: Intents): string[] {
  const { all, localId } = intents;
  const waiting = all.filter(({ file }) => file).map(({ id }) => id);
  const notes = outranked(intents).map(
    ({ loser, by = LIST_FILE }) =>
      `${ORCHESTRATION}/${loser.file} is not used, since ${by} has ${loser.id} too. Delete it, or change its id.`,
  );
  if (waiting.length > 0)
    notes.push(`not yet in ${LIST_FILE}: ${listed(waiting, 5)}. On the default branch, run "orch intent fold".`);
  if (localId && !localIntent(intents))
    notes.push(`this work tree's choice, ${localId}, is not open here. "orch intent unselect" clears it.`);
  return notes;
}

function list({ project }: Engine, { json }: JsonFlag): void {
  const intents = requireIntents(project);
  const { all, defaultId } = intents;
  const localId = localIntent(intents)?.id;
  const row = ({ id, status, name, scope }: Intent): [string, string] => [
    `${id}${id === defaultId ? ' (default)' : ''}${id === localId ? ' (this work tree)' : ''}`,
    `${status.padEnd(11)}  ${name ? `${name}: ` : ''}${listed(scope, 3) || 'the whole repository'}`,
  ];
  if (json) printJson(all.map((intent) => ({ ...asJson(intent), local: intent.id === localId })));
  else if (all.length > 0) printFields(all.map(row));
  else print('No intents are declared, so nothing is gated. Add one: orch intent add ID --scope "src/auth/**"');
  if (!json) for (const note of notesOn(intents)) warn(note);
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

/** In an agent's shell the hook records the choice for that session. For a person it becomes the file's default. */
function select(cli: Cli, id: string, flags: JsonFlag & { default?: boolean; local?: boolean }): void {
  if (flags.default && flags.local) throw new InputError('give --default or --local, not both');
  const engine = cli.open();
  const { project, intents, intent } = lookUp(engine, id);
  if (!isOpen(intent)) throw new InputError(cannotSelect(intents, id));
  const inAgent = cli.isAgentShell() || isSelectionExpected(project, id);
  const asDefault = flags.default || (!inAgent && !flags.local);
  if (asDefault)
    rewriteIntents(
      project,
      (text) => setDefault(text, intent.id),
      (after) => after.defaultId === intent.id,
    );
  requireSettings(project);
  if (flags.local) chooseLocally(project, intent.id);
  const context = briefOn(engine, intent);
  if (flags.json) printJson({ ...asJson(intent), default: asDefault, local: !!flags.local, context });
  else print(...context.split('\n').map(oneLine), '', reachOf(asDefault, !!flags.local));
  const local = localIntent(intents);
  if (asDefault && local && local !== intent)
    warn(`in this work tree ${local.id} still comes first. "orch intent unselect" clears that choice.`);
}

function reachOf(asDefault: boolean, isLocal: boolean): string {
  if (isLocal) return 'It is selected in this work tree, for sessions that have not chosen. No tracked file changed.';
  return asDefault
    ? 'It is now the default for sessions that have not chosen.'
    : "It is selected for this agent's session.";
}

function unselect({ project }: Engine, { json }: JsonFlag): void {
  const cleared = localChoice(project);
  chooseLocally(project, undefined);
  if (json) printJson({ cleared: cleared ?? null });
  else
    print(
      oneLine(
        cleared ? `${cleared} is no longer this work tree's choice.` : 'This work tree has no choice of its own.',
      ),
    );
}

function done(engine: Engine, id: string, { json }: JsonFlag, review: Review): void {
  const { project, intent } = lookUp(engine, id);
  // Before the file changes, which would count as uncommitted work.
  const verdict = review(engine);
  const isDone = (after: Intents): boolean => findIntent(after, intent.id)?.status === 'done';
  const finish = (text: string): string => markDone(text, intent.id);
  if (intent.file) rewriteAdded(project, intent.file, finish, ({ status }) => status === 'done');
  else rewriteIntents(project, finish, isDone, intent.id);
  if (localChoice(project) === intent.id) chooseLocally(project, undefined);
  const left = openIntents(requireIntents(project)).length;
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
    .action((id, name, flags) => add(cli.open().project, id, name, flags));
  sub('fold', `move the intents that wait in files of their own into ${LIST_FILE}`).action((flags) =>
    foldIn(cli.open().project, flags),
  );
  sub('select <id>', "select an intent: for the session in an agent's shell, otherwise as the default")
    .option('--default', "make it the default even from an agent's shell")
    .option('--local', 'for this work tree alone, changing no tracked file')
    .action((id, flags) => select(cli, id, flags));
  sub('unselect', 'clear the choice of "select --local"').action((flags) => unselect(cli.open(), flags));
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
    'orch intent select AUTH-1 --local',
    'orch intent check AUTH-1 src/auth/token.ts',
    'orch intent done AUTH-1',
  ],
  register: (program, cli) => register(program, cli, review),
});
