import type { HandoverTexts, HostCall, Question } from '../../engine/signal.js';
import { SENDER } from '../../engine/signal.js';
import type { SuggestionMade } from '../../events/types.js';
import type { Answer, Estimate, Pattern } from '../../events/values.js';
import { grouped, listed, oneLine } from '../../platform/text.js';
import { levelOf } from './estimate.js';
import { markerOf, taskFor } from './suggestion-engine.js';

/** Colours for a terminal. */
export interface Palette {
  strong(text: string): string;
  key(text: string): string;
  value(text: string): string;
}

const same = (text: string): string => text;
const PLAIN: Palette = { strong: same, key: same, value: same };

function formatEstimate(estimate: Estimate): string {
  return `about ${grouped(estimate.low)}-${grouped(estimate.high)} tokens out of the main context (a ${levelOf(estimate)} gain)`;
}

export function formatTopic({ pattern, goal }: Pick<SuggestionMade, 'pattern' | 'goal'>): string {
  return oneLine(`${pattern} ${pattern === 'implementation' ? 'work on' : 'of'} ${goal}`);
}

export function formatHeadline(made: SuggestionMade): string {
  return oneLine(`This looks like ${formatTopic(made)}: ${made.description} (confidence ${made.confidence}).`);
}

/** On one line, for the model to copy. */
function formatCallLine({ tool, input }: HostCall): string {
  return `${tool}(${JSON.stringify(input)})`;
}

/** Laid out for a person to read. */
export function formatCall({ tool, input }: HostCall, palette: Palette = PLAIN): string {
  const fields = Object.entries(input).map(([key, value]) => {
    const lines =
      typeof value === 'string' && value.includes('\n') ? `\`${value}\``.split('\n') : [JSON.stringify(value)];
    return `  ${palette.key(key)}: ${lines.map((line) => palette.value(oneLine(line))).join('\n    ')},`;
  });
  return [`${palette.strong(tool)}({`, ...fields, '})'].join('\n');
}

export function formatSuggestion(made: SuggestionMade, call: HostCall, palette: Palette = PLAIN): string {
  const estimate = `A subagent could keep ${formatEstimate(made.estimate)}.`;
  return [palette.strong(formatHeadline(made)), estimate, '', formatCall(call, palette)].join('\n');
}

export function formatExplanation(made: SuggestionMade): string {
  const lines = [
    `Why now: ${made.why}.`,
    made.files.length > 0 && `Files: ${listed(made.files, 6)}.`,
    'A subagent works in its own context and returns a short report. That keeps the main context free; it does not save tokens.',
    "About half of such moments end inside the range, going by public sessions and this project's own.",
  ];
  return lines.flatMap((line) => (line ? [oneLine(line)] : [])).join('\n');
}

const HOW_TO_ASK_WHY = 'To see why, type ? in the free-text option.';

/** The question for the person. It is complete in itself, since some clients show nothing else. */
export function formatQuestion(made: SuggestionMade, explained: boolean): Question {
  const { pattern } = made;
  const ask = `Delegate it to a subagent? That could keep ${formatEstimate(made.estimate)}.`;
  return {
    text: [formatHeadline(made), explained ? formatExplanation(made) : '', explained ? ask : `${ask} ${HOW_TO_ASK_WHY}`]
      .filter(Boolean)
      .join('\n'),
    options: [
      { label: 'Yes', description: 'Delegate this once' },
      { label: 'No', description: 'Carry on here' },
      { label: 'Always', description: `Delegate ${pattern} in this project without asking` },
      { label: 'Never', description: `Stop suggesting ${pattern} in this project` },
    ],
  };
}

const ADD_CONTEXT = 'Keep the prompt as it is, and add at its end what the user wants, which the subagent cannot see.';

export function formatAskRequest(made: SuggestionMade, ask: HostCall): string {
  return `${SENDER}: ${formatHeadline(made)} The user chooses whether such work goes to a subagent. Before your next step, please ask them with this call; orch records the answer to ${markerOf(made.id)} and says what follows.\n${formatCallLine(ask)}`;
}

export function formatAdvice(made: SuggestionMade, call: HostCall): string {
  return `${SENDER}: ${formatHeadline(made)} If much more of it lies ahead, this call would keep it out of your context; otherwise carry on. ${ADD_CONTEXT}\n${formatCallLine(call)}`;
}

export function formatHandoff(made: SuggestionMade, call: HostCall): string {
  const choice =
    made.action === 'delegate' ? `has chosen to always delegate ${made.pattern}` : 'chose to delegate this';
  return `${SENDER}: the user ${choice}. Please make this call next instead of going on yourself, then work from its report. ${ADD_CONTEXT}\n${formatCallLine(call)}`;
}

/** Why a call was held. The person may read it too, so the subagent call is not in it. */
export function formatReminder(made: SuggestionMade): string {
  return `${SENDER} held this call once, as the user chose a subagent for this work ${markerOf(made.id)}. If a subagent does not fit, repeat the call; it will go through.`;
}

export function formatUndo(pattern: Pattern, isOwn: boolean): string {
  return `"orch prefs clear ${pattern}${isOwn ? ' --me' : ''}" undoes that`;
}

/** Whom an answer holds for. */
export function formatReach(isOwn: boolean): string {
  return isOwn ? 'for you' : 'for everyone, since git has no identity for you';
}

/** The notice after an Always or a Never. */
export function formatLastingAnswer({ pattern }: SuggestionMade, answer: Answer, isOwn: boolean): string | undefined {
  if (answer !== 'always' && answer !== 'never') return undefined;
  return `orch: this project will ${answer} delegate ${pattern} ${formatReach(isOwn)} (${formatUndo(pattern, isOwn)}).`;
}

/** The notice for a suggestion that a stored Always accepted. */
export function formatAutomatic(made: SuggestionMade, isOwn: boolean): string {
  const chooser = isOwn ? 'you' : 'this project';
  return `orch: ${formatHeadline(made)} Delegating, as ${chooser} chose Always (${formatUndo(made.pattern, isOwn)}).`;
}

/** For the model, whose lessons state the project's preferences. */
export function formatOwnChoices(choices: readonly string[]): string {
  return `${SENDER}: this user's own choice outranks the project's lessons: ${choices.join('; ')}.`;
}

export function formatTypedReply(text: string): string {
  return `${SENDER} asked the user whether to delegate this work, and started no subagent. They typed: ${JSON.stringify(text)}`;
}

const subagentFor = (made: SuggestionMade): string => `the subagent ${JSON.stringify(taskFor(made).description)}`;

/** The notice after a Yes or an Always, where the host starts the subagent. */
export function formatHanding(made: SuggestionMade): string {
  return `orch: handing the ${formatTopic(made)} to a subagent.`;
}

export function formatReturn(made: SuggestionMade): string {
  return `orch: ${subagentFor(made)} finished.`;
}

export function formatFailure(made: SuggestionMade): string {
  return `${SENDER}: ${subagentFor(made)} failed or was stopped, and there is no report. Please carry on with that work yourself.`;
}

export function formatHandoverTexts(made: SuggestionMade): HandoverTexts {
  const handed = `${SENDER} handed this ${made.pattern} to ${subagentFor(made)}, as the user chose.`;
  return {
    started: `${handed}\nLeave that work to it. You will be notified with its report: until then do other parts of the task, or end your turn.`,
    reported: `${handed}\nPlease go on from its report, which follows.`,
    failed: formatFailure(made),
  };
}
