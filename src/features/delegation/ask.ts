import type { SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { askForKey } from '../../platform/keys.js';
import { paint, print } from '../../platform/terminal.js';
import { readAnswer } from './preference-manager.js';
import type { Palette } from './response-formatter.js';
import { formatExplanation } from './response-formatter.js';

export const PALETTE: Palette = {
  strong: (text) => paint('bold', text),
  key: (text) => paint('cyan', text),
  value: (text) => paint('green', text),
};

/** Asks for a one-key answer. Undefined when the person leaves without answering. */
export async function askInTerminal(made: SuggestionMade): Promise<Answer | undefined> {
  const answer = await askForKey(
    `\n${paint('bold', 'Delegate?')} [Y]es  [N]o  [A]lways  ne[V]er  [?] why `,
    readAnswer,
  );
  if (answer !== 'why') {
    print(answer ?? '');
    return answer;
  }
  print('?', '', formatExplanation(made));
  return askInTerminal(made);
}
