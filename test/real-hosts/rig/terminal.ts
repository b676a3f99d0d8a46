import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from './stage.js';
import { privateTmux } from './tmux.js';

const POLL_MS = 100;
const EXIT_TIMEOUT_MS = 10_000;
/** A dialog ignores keys just after it opens, and keys that arrive together are a paste, where Enter does not submit. */
const KEY_GAP_MS = 600;

export interface TerminalSize {
  columns?: number;
  rows?: number;
}

export interface Terminal {
  /** Types literal text, without Enter. */
  type(text: string): Promise<void>;
  /** Presses keys by their tmux names: `Enter`, `Escape`, `Down`, `C-c`, `1`. */
  press(...keys: string[]): Promise<void>;
  screen(): Promise<string>;
  /** Resolves with the first screen that matches. Rejects, quoting the screen, on timeout or if the client exits. */
  waitFor(expected: string | RegExp, timeoutMs?: number): Promise<string>;
  /** Ends the client and disposes of the stage, then rejects if a scripted turn threw. Safe to call twice. */
  close(): Promise<void>;
}

export async function openTerminal(stage: Stage, { columns = 120, rows = 60 }: TerminalSize): Promise<Terminal> {
  const tmux = privateTmux(stage.scratch);
  try {
    // The pane outlives the client, so that a crash can be read from the screen.
    const keepPane = ['set-option', '-g', 'remain-on-exit', 'on'];
    await tmux(...keepPane, ';', 'new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, ...stage.argv);
  } catch (error) {
    stage.dispose();
    throw error;
  }

  const pane = async (field: string) => (await tmux('display-message', '-p', `#{${field}}`)).trim();
  const hasExited = async () => (await pane('pane_dead')) === '1';
  const screen = async () => (await tmux('capture-pane', '-p', '-J')).replace(/ +$/gm, '').trimEnd();

  async function send(...args: string[]): Promise<void> {
    await sleep(KEY_GAP_MS);
    await tmux('send-keys', ...args);
  }

  async function waitFor(expected: string | RegExp, timeoutMs = 30_000): Promise<string> {
    const deadline = Date.now() + timeoutMs;
    for (; ; await sleep(POLL_MS)) {
      stage.rethrow();
      const exited = await hasExited();
      const shown = await screen();
      if (typeof expected === 'string' ? shown.includes(expected) : shown.search(expected) >= 0) return shown;
      if (exited) throw new Error(`The client exited without showing ${expected}. The screen:\n${shown}`);
      if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms for ${expected}. The screen:\n${shown}`);
    }
  }

  async function close(): Promise<void> {
    try {
      if (!(await hasExited())) process.kill(Number(await pane('pane_pid')), 'SIGTERM');
      const deadline = Date.now() + EXIT_TIMEOUT_MS;
      while (!(await hasExited()) && Date.now() < deadline) await sleep(POLL_MS);
    } finally {
      await tmux('kill-server').finally(stage.dispose);
    }
    stage.rethrow();
  }

  let closing: Promise<void> | undefined;
  return {
    // tmux reads a final semicolon as the end of its own command.
    type: (text) => send('-l', '--', text.replace(/;$/, '\\;')),
    async press(...keys) {
      for (const key of keys) await send(key);
    },
    screen,
    waitFor,
    close() {
      closing ??= close();
      return closing;
    },
  };
}
