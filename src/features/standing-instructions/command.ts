/** Offers as lessons the standing instructions that the person gave in past sessions. */
import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import type { JsonFlag } from '../../platform/arguments.js';
import { askForKey } from '../../platform/keys.js';
import { shellWord } from '../../platform/shell-word.js';
import { hasTerminal, paint, print, printJson, warn } from '../../platform/terminal.js';
import { plural } from '../../platform/text.js';
import { addLesson } from '../lessons/curate.js';
import { LESSONS } from '../lessons/derive.js';
import { type Candidate, Candidates } from './candidates.js';

const MAX_SHOWN = 50;
const NO_PROMPTS = 'Found no past prompt of this project. "orch lessons suggest PATH" reads a file or folder.';

const history = ({ count, atMs }: Candidate): string =>
  `Said ${count === 1 ? 'once, on' : `${count} times, last on`} ${new Date(atMs).toJSON().slice(0, 10)}`;

/** All else is a comment, so that a shell can be given any part of the output. */
function printAddLines(candidates: readonly Candidate[]): void {
  for (const one of candidates) {
    print(`# ${history(one)}`, `orch lessons add ${one.text.startsWith('-') ? '-- ' : ''}${shellWord(one.text)}`, '');
  }
  print(`# ${plural(candidates.length, 'suggestion')}. Nothing was stored: reword a line if need be, and run it.`);
}

async function askOfEach(engine: Engine, candidates: readonly Candidate[]): Promise<void> {
  let added = 0;
  for (const [at, one] of candidates.entries()) {
    print(`${paint('dim', `${at + 1}/${candidates.length}`)} ${paint('bold', one.text)}`, `  ${history(one)}`);
    const key = await askForKey(`${paint('bold', "Add to the team's lessons?")} [Y]es  [N]o  [Q]uit `, (typed) =>
      /^[yn]$/i.exec(typed)?.[0].toLowerCase(),
    );
    print(key ?? 'q', '');
    if (!key) break;
    if (key === 'n') continue;
    addLesson(engine, one.text, 'person');
    added++;
  }
  print(added > 0 ? `Added ${plural(added, 'lesson')}. See "orch lessons".` : 'Nothing was stored.');
}

async function suggest(cli: Cli, paths: readonly string[], { json }: JsonFlag): Promise<void> {
  const engine = cli.open();
  const gathered = new Candidates(engine.stamper().masking);
  const { prompts, unreadable } = await cli.eachPastPrompt(paths, (prompt) => gathered.add(prompt));
  if (unreadable > 0) warn(`could not read ${plural(unreadable, 'row')}`);
  const { guardrails, pending, retired } = engine.store.aggregate(LESSONS);
  const found = gathered.beyond([...guardrails, ...pending, ...retired].map(({ text }) => text));
  if (json) return printJson(found.map(({ text, count }) => ({ text, count })));
  if (prompts === 0) return print(NO_PROMPTS);
  if (found.length === 0)
    return print(`Nothing to suggest: found no new standing instruction in ${plural(prompts, 'prompt')}.`);
  if (found.length > MAX_SHOWN)
    warn(`only the first ${MAX_SHOWN} of ${found.length} suggestions are shown; --json has all`);
  const shown = found.slice(0, MAX_SHOWN);
  // Some hosts give their agent a terminal, and only a person may choose.
  if (hasTerminal() && !cli.isAgentShell()) await askOfEach(engine, shown);
  else printAddLines(shown);
}

function register(program: Command, cli: Cli): void {
  const lessons = program.commands.find((command) => command.name() === 'lessons');
  lessons
    ?.command('suggest')
    .description('offer the standing instructions in your past prompts as lessons; one key accepts')
    .argument('[path...]', "transcripts or folders of them (default: this project's, on this machine)")
    .action((paths: string[]) => suggest(cli, paths, lessons.opts()));
}

/** Joins `orch lessons`, which has the same job and is registered earlier. */
export const suggestLessonsCommand: Subcommand = { job: 'daily', examples: [], register };
