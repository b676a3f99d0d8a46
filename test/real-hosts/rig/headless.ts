import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Stage } from './stage.js';

export interface Finished {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs the client to its end and disposes of the stage. Rejects when a scripted turn threw or time ran out. */
export async function runHeadless(stage: Stage, timeoutMs = 120_000): Promise<Finished> {
  try {
    const [command, ...args] = stage.argv;
    const client = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], timeout: timeoutMs });
    const [stdout, stderr] = await Promise.all([text(client.stdout), text(client.stderr), once(client, 'close')]);
    stage.rethrow();
    if (client.killed) {
      const news = stage.lanes.main.requests.at(-1)?.news ?? '(nothing)';
      throw new Error(`The client did not finish in ${timeoutMs} ms.\n${stderr}\nThe model was last told:\n${news}`);
    }
    return { exitCode: client.exitCode ?? 1, stdout, stderr };
  } finally {
    stage.dispose();
  }
}
