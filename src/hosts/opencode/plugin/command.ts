import { spawn } from 'node:child_process';
import { objectOf, parseOrUndefined, stringOf } from '../../../platform/json.js';
import type { Payload, Reply } from '../protocol.js';
import type { Launch } from './launch.js';

/** The client sets no limit of its own, so a hook that hung would hold the agent for good. */
const TIMEOUT_MS = 30_000;

/** Rejects when the command could not be run or failed. */
export type Command = (payload: Payload) => Promise<Reply>;

export function replyIn(value: unknown): Reply {
  const { deny, context, notice, args } = objectOf(value);
  return { deny: stringOf(deny), context: stringOf(context), notice: stringOf(notice), args: objectOf(args) };
}

/** Starts a process for each payload. */
export function commandOf({ hook, shared, variables }: Launch, cwd: string, timeoutMs: number = TIMEOUT_MS): Command {
  const [program = '', ...args] = hook;
  // npm installs a command on Windows as a batch file, which only a shell starts.
  const shell = shared && process.platform === 'win32';
  return (payload) =>
    new Promise((resolve, reject) => {
      const text = JSON.stringify(payload);
      const env = { ...process.env, ...variables };
      const child = spawn(program, args, { cwd, env, shell, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
      const timer = setTimeout(() => {
        child.kill('SIGKILL');
        reject(new Error(`no answer in ${timeoutMs} ms`));
      }, timeoutMs);
      const chunks: Buffer[] = [];
      child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
      child.on('error', (error) => {
        clearTimeout(timer);
        reject(error);
      });
      child.on('close', (status, signal) => {
        clearTimeout(timer);
        if (status === 0) resolve(replyIn(parseOrUndefined(Buffer.concat(chunks).toString())));
        else reject(new Error(`it ended with ${status ?? signal}`));
      });
      // A command may end without reading it all. Its status tells whether that was a fault.
      child.stdin.on('error', () => {});
      child.stdin.end(text);
    });
}
