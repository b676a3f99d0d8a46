/** A command's result. Its status is a note in angle brackets, on the last line of what the model gets back. */
import type { ToolResult } from '../../engine/signal.js';
import { tailOf } from './tail.js';

const COMPLETED = /^<(?:shellId: .+ completed|exited) with exit code (-?\d{1,10})>$/;
const RUNNING =
  /^<command (?:started in (?:detached )?background with shellId: (.+)>|with shellId: (.+?) is still running )/;
const SAVED = /^Output too large to read at once \([^)\n]*\)\. Saved to: (.*copilot-tool-output-[\w-]+\.txt)\n/;
const MAX_SAVED_BYTES = 1024 * 1024;

function parted(text: string): { output: string; note: string } {
  const end = text.trimEnd().lastIndexOf('\n');
  return { output: text.slice(0, Math.max(0, end)), note: text.slice(end + 1).trim() };
}

/** The shell in which the command goes on after this result. */
export function runningShellIn(text: string): string | undefined {
  const [, started, outlasting] = RUNNING.exec(parted(text).note) ?? [];
  return started ?? outlasting;
}

/** Of long output the model gets the first lines and a file's name, while a check's summary is at the end. */
function inFull(output: string): string {
  const saved = SAVED.exec(output)?.[1];
  return (saved && tailOf(saved, MAX_SAVED_BYTES)) || output;
}

export function shellResultOf(text: string): ToolResult {
  const { output, note } = parted(text);
  const chars = text.length;
  const code = COMPLETED.exec(note)?.[1];
  if (code === undefined) return { status: note.startsWith('<command ') ? 'unfinished' : 'ok', chars, output: text };
  const exitCode = Number(code);
  return { status: exitCode === 0 ? 'ok' : 'failed', chars, output: inFull(output), exitCode };
}
