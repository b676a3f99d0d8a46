import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { JSON_FLAG, type JsonFlag, repeatable } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { print, printJson, warn } from '../../platform/terminal.js';
import { oneLine } from '../../platform/text.js';
import type { Trail } from '../recording/trail.js';
import { TRAIL } from '../recording/trail.js';
import { adoptionLines, backtestIfQuick } from '../rules/proposal.js';
import { acceptLesson, retireLesson, writeLesson } from './curate.js';
import { gonePaths } from './gone.js';
import { listLessons } from './listing.js';
import { nextQuestion } from './waiting.js';

const RUNNING_MS = 10 * 60_000;

/** Whether an agent ran this command: its host marks the shell, or the ledger shows the call still running. */
function isRunByAgent(cli: Cli, { store }: Engine): boolean {
  const isRunningIt = ({ open, at }: Trail): boolean =>
    Date.now() - Date.parse(at) < RUNNING_MS &&
    open.some(({ command }) => / lessons (--\w+ )*(add|accept|retire)\b/.test(command ?? ''));
  return cli.isAgentShell() || store.aggregate((ledger) => ledger.latest(TRAIL, 8)).some(isRunningIt);
}

/** A shell expands an unquoted glob, and all of its files but the first would end up in the text. */
function refuseExpandedGlob(words: readonly string[]): void {
  const stray = words.some((word) => /\s/.test(word)) && words.find((word) => existsSync(word));
  if (stray) throw new InputError(`${oneLine(stray)} is a file, but has no --path before it; put a glob in quotes`);
}

function add(cli: Cli, words: readonly string[], { path: paths, json }: JsonFlag & { path?: string[] }): void {
  if (paths) refuseExpandedGlob(words);
  const engine = cli.open();
  const by = isRunByAgent(cli, engine) ? 'agent' : 'person';
  const lesson = writeLesson(engine, { text: words.join(' '), paths, cwd: process.cwd() }, by);
  const { id, status } = lesson;
  for (const glob of gonePaths(engine.project, [lesson]).get(id) ?? []) warn(`no file matches ${oneLine(glob)} yet`);
  const when = lesson.paths ? ` An agent is told it on first touching ${oneLine(lesson.paths.join(', '))}.` : '';
  const lines = {
    active: `Added ${id}.${when}`,
    pending: `Recorded ${id}. It waits for a person to accept it.`,
    retired: `That is ${id}, which a person has retired. It stays out.`,
  };
  if (json) printJson({ id, status, paths: lesson.paths });
  else print(lines[status]);
}

function openForPerson(cli: Cli, verb: string): Engine {
  const engine = cli.open();
  if (isRunByAgent(cli, engine))
    throw new InputError(`only a person can ${verb} a lesson: run this in a terminal of your own`);
  return engine;
}

function accept(engine: Engine, typed: string, { json }: JsonFlag): void {
  const { id, adopted } = acceptLesson(engine, typed);
  const rule = adopted?.rule;
  const outcome = rule && backtestIfQuick(engine.store, rule);
  if (json) printJson({ id, status: 'active', rule: rule && { id: rule.id, added: adopted.isNew, ...outcome } });
  else print(`${id} is active.`, ...(adopted ? adoptionLines(adopted, outcome) : []));
}

function retire(engine: Engine, typed: string, { json }: JsonFlag): void {
  const { id, stays } = retireLesson(engine, typed);
  if (json) printJson({ id, status: 'retired' });
  else print(`${id} is retired.`, ...(stays ? [`Its rule holds until you run "orch rules remove ${stays.id}".`] : []));
}

function register(program: Command, cli: Cli): void {
  const lessons = program.command('lessons').description('show and curate what the ledger has taught');
  lessons
    .option('--all', 'also what does not fit in the file, and what was retired')
    .option(...JSON_FLAG)
    .action((flags) => listLessons(cli.open(), flags));
  lessons
    .command('add <text...>')
    .description("add a lesson; from an agent's shell it waits to be accepted")
    .option('--path <glob>', 'tell it when an agent first touches such a path; may be repeated', repeatable)
    .action((words, flags) => add(cli, words, { ...flags, ...lessons.opts() }));
  lessons
    .command('accept <id>')
    .description('let a waiting lesson in, with its rule, or bring a retired one back')
    .action((id) => accept(openForPerson(cli, 'accept'), id, lessons.opts()));
  lessons
    .command('retire <id>')
    .description('drop a waiting lesson, or take one out of the file, for everyone')
    .action((id) => retire(openForPerson(cli, 'retire'), id, lessons.opts()));
  // For a host's dialog, which answers with `accept` or `retire`.
  lessons
    .command('next-question', { hidden: true })
    .action(() => printJson(nextQuestion(openForPerson(cli, 'be asked about')) ?? null));
}

export const lessonsCommand: Subcommand = {
  job: 'daily',
  examples: [
    'orch lessons',
    'orch lessons add "Run migrations before the API tests."',
    'orch lessons add "Amounts are in cents." --path src/billing',
  ],
  register,
};
