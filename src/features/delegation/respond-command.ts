import type { Command } from 'commander';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { SESSION } from '../../engine/session.js';
import { requireSettings } from '../../engine/settings/settings.js';
import { ANSWERS, type Answer, type Pattern } from '../../events/values.js';
import { choose, JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { hasTerminal, print, printJson } from '../../platform/terminal.js';
import { answerSuggestion, findSuggestion } from './answers.js';
import { askInTerminal, PALETTE } from './ask.js';
import { accepts, readAnswer } from './preference-manager.js';
import { formatExplanation, formatHeadline, formatReach, formatSuggestion, formatUndo } from './response-formatter.js';
import { taskFor } from './suggestion-engine.js';

function confirmation(answer: Answer, pattern: Pattern, isOwn: boolean): string {
  const next = 'If the session is still going, its agent gets the call at its next step.';
  return {
    yes: `Accepted. ${next}`,
    no: 'Rejected. The agent carries on.',
    always: `From now on ${pattern} is delegated without asking ${formatReach(isOwn)}. ${next}`,
    never: `From now on ${pattern} is not suggested ${formatReach(isOwn)}. ${formatUndo(pattern, isOwn)}.`,
  }[answer];
}

async function respond(
  cli: Cli,
  first: string | undefined,
  second: string | undefined,
  { json }: JsonFlag,
): Promise<void> {
  const isId = second !== undefined || (first !== undefined && !readAnswer(first) && /\d/.test(first));
  const [id, typed] = isId ? [first, second] : [undefined, first];
  if (id === '') throw new InputError('the id is empty; leave it out to answer the latest suggestion');
  const given = typed === undefined ? undefined : (readAnswer(typed) ?? choose(typed, ANSWERS, 'an answer'));
  const engine = cli.open();
  requireSettings(engine.project);
  const made = findSuggestion(engine, id);
  const { host } = engine.store.aggregate(SESSION, made.session);
  const call = cli.dialectFor(host).subagentCall(taskFor(made));
  let answer = given === 'why' ? undefined : given;
  let person: string | undefined;
  if (answer) {
    person = answerSuggestion(engine, made, answer);
    if (!json) print(accepts(answer) ? formatSuggestion(made, call, PALETTE) : formatHeadline(made));
  } else if (!json) {
    print(formatSuggestion(made, call, PALETTE));
    if (given) print('', formatExplanation(made));
    if (hasTerminal()) answer = await askInTerminal(made);
    else if (!given) throw new InputError(`there is no terminal to ask in; run "orch respond ${ANSWERS.join('|')}"`);
    if (answer) person = answerSuggestion(engine, made, answer);
  }
  if (json) printJson({ id: made.id, pattern: made.pattern, goal: made.goal, answer: answer ?? null, call });
  else print('', answer ? confirmation(answer, made.pattern, person !== undefined) : 'Left unanswered.');
}

function register(program: Command, cli: Cli): void {
  program
    .command('respond')
    .description('answer a suggestion: the latest open one, unless an id is given')
    .argument('[id]', "a suggestion's id, or the start or end of it")
    .argument('[answer]', `${ANSWERS.join(', ')} or ?; without one, a single key`)
    .option(...JSON_FLAG)
    .action((id, answer, flags) => respond(cli, id, answer, flags));
}

export const respondCommand: Subcommand = { job: 'daily', examples: ['orch respond', 'orch respond always'], register };
