import type { SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { paint, print } from '../../platform/terminal.js';
import { readAnswer } from './preference-manager.js';
import type { Palette } from './response-formatter.js';
import { formatExplanation } from './response-formatter.js';

export const PALETTE: Palette = {
  strong: (text) => paint('bold', text),
  key: (text) => paint('cyan', text),
  value: (text) => paint('green', text),
};

const LEAVE = new Set(['\u0003', '\u0004', '\u001b', 'q']);

/** Asks for a one-key answer. Undefined when the person leaves without answering. */
export function askInTerminal(made: SuggestionMade): Promise<Answer | undefined> {
  const { stdin, stdout } = process;
  const prompt = (): boolean =>
    stdout.write(`\n${paint('bold', 'Delegate?')} [Y]es  [N]o  [A]lways  ne[V]er  [?] why `);
  return new Promise((resolve) => {
    const onKeys = (keys: string): void => {
      // An arrow key arrives as an escape and a letter, which is no answer.
      const key = keys.length > 1 && keys.startsWith('\u001b') ? '' : keys.charAt(0);
      const answer = readAnswer(key);
      if (answer === 'why') {
        print('?', '', formatExplanation(made));
        prompt();
      } else if (answer || LEAVE.has(key)) {
        stdin.off('data', onKeys).setRawMode(false).pause();
        print(answer ?? '');
        resolve(answer);
      }
    };
    stdin.setRawMode(true).setEncoding('utf8').on('data', onKeys).resume();
    prompt();
  });
}
