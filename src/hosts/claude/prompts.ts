/** What a person typed, among all that the client sends in their name. */
import { arrayOf, type JsonObject, objectOf, stringOf, textOf } from '../../platform/json.js';

const REMINDER_END = '</system-reminder>';
const MACHINE_TEXT =
  /^(<(task-notification|agent-message|local-command|system-reminder|teammate-message|bash-std)|\[Request interrupted)/;
/** How the client passes on the words with which the person refused a call. Its own words speak of "the user". */
const REFUSAL = /^The user doesn't want to proceed[^\n]{0,300}the user said:(?!\s*The user )\s*/;

/** The client sends these through the same door as a person's prompts, before which it may also put reminders. */
export function isMachinePrompt(text: string): boolean {
  const last = text.trimStart().startsWith('<system-reminder>') ? text.lastIndexOf(REMINDER_END) : -1;
  const rest = last < 0 ? '' : text.slice(last + REMINDER_END.length).trim();
  return MACHINE_TEXT.test(rest || text.trimStart());
}

const linesOf = (content: unknown): string =>
  Array.isArray(content) ? content.map(textOf).join('\n') : textOf(content);

/** Of a row that starts a turn. An approved plan is the model's text, and of a slash command only the arguments count. */
export function promptIn(row: JsonObject): string | undefined {
  if (row.planContent || (objectOf(row.origin).kind ?? 'human') !== 'human') return undefined;
  const text = linesOf(objectOf(row.message).content);
  if (!/^\s*<(command-name|command-message|bash-input)>/.test(text)) return text;
  return text.split('<command-args>')[1]?.split('</command-args>')[0];
}

/** What the person typed during a turn: a prompt that was queued, or their reason for refusing a call. */
export function interjectionIn(row: JsonObject): string | undefined {
  if (row.isSidechain === true) return undefined;
  const { type, commandMode, prompt, isMeta, origin } = objectOf(row.attachment);
  if (type === 'queued_command') {
    const isTyped = (commandMode ?? 'prompt') === 'prompt' && !isMeta && (objectOf(origin).kind ?? 'human') === 'human';
    return isTyped && !isMachinePrompt(linesOf(prompt)) ? linesOf(prompt) : undefined;
  }
  const refusal = arrayOf(objectOf(row.message).content)
    .map(objectOf)
    .filter(({ is_error }) => is_error === true)
    .map(({ content }) => textOf(content))
    .find((text) => REFUSAL.test(text));
  // The client may add a note for the model below.
  return stringOf(refusal?.replace(REFUSAL, '').split('\n\nNote: ')[0]);
}
