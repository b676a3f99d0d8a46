import { analyseShell } from '../../../analysis/shell/analyse.js';
import { patternOf } from '../../../analysis/shell/pattern.js';
import type { NamedCommand } from '../rule.js';

const MAX_COMMAND_CHARS = 300;

/**
 * Without what people bring along from Markdown, a prompt or a host's deny list: `` `npm` ``, `$ npm`, `Tool(npm:*)`.
 * Paths get forward slashes.
 */
function tidy(typed: string): string {
  return typed
    .trim()
    .replace(/^[`“‘](.*)[`”’]$/, '$1')
    .replace(/^[A-Z]\w+\((.*)\)$/, '$1')
    .replace(/^\$ +|(:| +)\*$/g, '')
    .replace(/(?<=\s)[–—](?=\w)/g, '--')
    .replace(/^[^'"]*$/, (plain) => plain.replace(/(?<=[\w.])\\(?=[\w.*])/g, '/'))
    .replace(/\s+/g, ' ');
}

/** The command that a rule names, or why it names none. */
export function namedCommand(typed: string): NamedCommand | string {
  const text = tidy(typed);
  if (text.length > MAX_COMMAND_CHARS) return `is longer than ${MAX_COMMAND_CHARS} characters`;
  const { commands, wrappers, complete } = analyseShell(text);
  const command = wrappers[0] ?? commands[0];
  if (!command || !complete) return 'is not a command; check its quotes';
  if (commands.length > 1) return 'is more than one command; give a list, of which any one matches';
  if (/[*?]/.test(command.program)) return 'has a wildcard in its program; give a list of names';
  return { text, pattern: patternOf(command) };
}
