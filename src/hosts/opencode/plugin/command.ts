import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { objectOf, parseOrUndefined, stringOf } from '../../../platform/json.js';
import type { Payload, Reply, Wiring } from '../protocol.js';

/** The client sets no limit of its own, so a hook that hung would hold the agent for good. */
const TIMEOUT_MS = 30_000;

/** Rejects when the command could not be run or failed. */
export type Command = (payload: Payload) => Promise<Reply>;

export function isInstalled({ hook, shared }: Wiring): boolean {
  if (!shared) return hook.slice(0, 2).every((path) => existsSync(path));
  return (process.env.PATH ?? '').split(delimiter).some((dir) => dir !== '' && existsSync(join(dir, 'orch')));
}

function replyIn(text: string): Reply {
  const { deny, context, notice, args } = objectOf(parseOrUndefined(text));
  return { deny: stringOf(deny), context: stringOf(context), notice: stringOf(notice), args: objectOf(args) };
}

export function commandOf({ hook, shared }: Wiring, cwd: string, timeoutMs: number = TIMEOUT_MS): Command {
  const [program = '', ...args] = hook;
  // npm installs a command on Windows as a batch file, which only a shell starts.
  const shell = shared && process.platform === 'win32';
  return (payload) =>
    new Promise((resolve, reject) => {
      const text = JSON.stringify(payload);
      const child = spawn(program, args, { cwd, shell, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
      const timer = setTimeout(() => {
        child.kill('SIGKILL');
        reject(new Error(`no answer in ${timeoutMs} ms`));
      }, timeoutMs);
      const chunks: Buffer[] = [];
      child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
      child.on('error', reject);
      child.on('close', (status, signal) => {
        clearTimeout(timer);
        if (status === 0) resolve(replyIn(Buffer.concat(chunks).toString()));
        else reject(new Error(`it ended with ${status ?? signal}`));
      });
      // A command may end without reading it all. Its status tells whether that was a fault.
      child.stdin.on('error', () => {});
      child.stdin.end(text);
    });
}
