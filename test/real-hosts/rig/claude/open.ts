import type { Lanes } from '../lanes.js';
import { setStage } from '../stage.js';
import { openTerminal, type Terminal, type TerminalSize } from '../terminal.js';
import { type ClaudeOptions, claudeHost } from './host.js';

/** The mark of the input box, and of the chosen line in a dialog. */
const CURSOR = '❯';

export interface ClaudeTerminal extends Terminal {
  lanes: Lanes;
  /** Types a prompt and presses Enter. */
  submit(prompt: string): Promise<void>;
}

/** Starts the terminal UI and resolves once it takes keys, at its prompt or in a start-up dialog. Always `close` it. */
export async function openClaude(options: ClaudeOptions & TerminalSize): Promise<ClaudeTerminal> {
  const stage = await setStage(claudeHost(options), options);
  const terminal = await openTerminal(stage, options);
  try {
    await terminal.waitFor(CURSOR, 60_000);
  } catch (error) {
    await terminal.close();
    throw error;
  }
  return {
    ...terminal,
    lanes: stage.lanes,
    async submit(prompt) {
      await terminal.type(prompt);
      await terminal.press('Enter');
    },
  };
}
