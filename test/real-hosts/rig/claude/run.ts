import { type Finished, runHeadless } from '../headless.js';
import type { Lanes } from '../lanes.js';
import { setStage } from '../stage.js';
import { type ClaudeOptions, claudeHost } from './host.js';

export interface RunOptions extends ClaudeOptions {
  prompt?: string;
  timeoutMs?: number;
}

export interface ClaudeRun extends Finished {
  sessionId: string;
  lanes: Lanes;
}

/** One `claude -p` run; `stdout` is its stream-json. Rejects when the client ends without starting a session. */
export async function runClaude(options: RunOptions): Promise<ClaudeRun> {
  const print = ['-p', options.prompt ?? 'go', '--output-format', 'stream-json', '--verbose'];
  const stage = await setStage(claudeHost(options, print), options);
  const finished = await runHeadless(stage, options.timeoutMs);
  const sessionId = /"session_id":"([^"]+)"/.exec(finished.stdout)?.[1];
  if (!sessionId) throw new Error(`Claude Code exited ${finished.exitCode} without a session.\n${finished.stderr}`);
  return { ...finished, sessionId, lanes: stage.lanes };
}
