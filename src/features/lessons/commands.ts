import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { paint, print, printJson, warn } from '../../platform/terminal.js';
import { oneLine } from '../../platform/text.js';
import type { Trail } from '../recording/trail.js';
import { TRAIL } from '../recording/trail.js';
import { addLesson, ruleOnLesson } from './curate.js';
import { LESSONS } from './derive.js';
import type { CommandGuardrail } from './fixes.js';
import { type Guardrail, typedAtRoot } from './guardrail.js';
import { linkWarnings, writeLessons } from './refresh.js';
import { guardrailLine } from './render.js';

const RUNNING_MS = 10 * 60_000;
const WAITING = 'waiting for "orch lessons accept ID" or "orch lessons retire ID"';

/** Whether an agent ran this command: its host marks the shell, or the ledger shows the call still running. */
function isRunByAgent(cli: Cli, { store }: Engine): boolean {
  const isRunningIt = ({ open, at }: Trail): boolean =>
    Date.now() - Date.parse(at) < RUNNING_MS &&
    open.some(({ command }) => / lessons (add|accept|retire)\b/.test(command ?? ''));
  return cli.isAgentShell() || store.aggregate((ledger) => ledger.latest(TRAIL, 8)).some(isRunningIt);
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => `- ${oneLine(line)}`)] : [];
}

const withoutTrigger = ({ trigger: _, ...guardrail }: CommandGuardrail): Guardrail => guardrail;

function show({ store }: Engine, { json, all }: JsonFlag & { all?: boolean }): void {
  const { lessons, body } = writeLessons(store.project, store.aggregate(LESSONS.derive), 'hook');
  for (const warning of linkWarnings(store.project)) warn(warning);
  const { checks, unverified, retired } = lessons;
  const [guardrails, pending] = [lessons.guardrails.map(withoutTrigger), lessons.pending.map(withoutTrigger)];
  if (json) {
    printJson({
      checks: checks.map(({ narrow: _, fresh: __, ...check }) => check),
      guardrails,
      pending,
      retired,
      unverified,
    });
    return;
  }
  const text = (body || 'Nothing has been learned yet.').split('\n').map(oneLine);
  print(
    ...text.map((line) => (line.startsWith('## ') ? paint('bold', line.slice(3)) : line)),
    ...section(`Written by agents, ${WAITING}`, pending.filter(({ mayLoadCode }) => !mayLoadCode).map(guardrailLine)),
    ...section(`May load other code, ${WAITING}`, pending.filter(({ mayLoadCode }) => mayLoadCode).map(guardrailLine)),
    ...section('Every guardrail', all ? guardrails.map(guardrailLine) : []),
    ...section(
      'Every check',
      all ? checks.map((check) => `${typedAtRoot(check)}: ${check.outcome} (${check.at})`) : [],
    ),
    ...section('Retired', all ? retired.map(guardrailLine) : []),
  );
}

function register(program: Command, cli: Cli): void {
  const lessons = program.command('lessons').description('show and curate what the ledger has taught');
  const report = (id: string, status: string, line: string): void =>
    lessons.opts().json ? printJson({ id, status }) : print(line);
  lessons
    .option('--all', 'also what does not fit in the file, and what was retired')
    .option(...JSON_FLAG)
    .action((flags) => show(cli.open(), flags));
  lessons
    .command('add <text...>')
    .description("add a lesson; from an agent's shell it waits to be accepted")
    .action((words: string[]) => {
      const engine = cli.open();
      const byAgent = isRunByAgent(cli, engine);
      const id = addLesson(engine, words.join(' '), byAgent ? 'agent' : 'person');
      report(
        id,
        byAgent ? 'pending' : 'active',
        byAgent ? `Recorded ${id}. It waits for a person to accept it.` : `Added ${id}.`,
      );
    });
  const rulings = [
    ['accept', 'lesson.accepted', 'active', 'let a waiting lesson into the file, or bring a retired one back'],
    ['retire', 'lesson.retired', 'retired', 'take a lesson out of the file, for everyone'],
  ] as const;
  for (const [name, type, status, description] of rulings) {
    lessons
      .command(`${name} <id>`)
      .description(description)
      .action((typed: string) => {
        const engine = cli.open();
        if (isRunByAgent(cli, engine))
          throw new InputError(`only a person can ${name} a lesson: run this in a terminal of your own`);
        const id = ruleOnLesson(engine, typed, type);
        report(id, status, `${id} is ${status}.`);
      });
  }
}

export const lessonsCommand: Subcommand = {
  job: 'daily',
  examples: ['orch lessons', 'orch lessons add "Run migrations before the API tests."'],
  register,
};
