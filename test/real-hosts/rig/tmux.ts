import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export type Tmux = (...args: string[]) => Promise<string>;

/** Commands for a tmux server of our own, which reads no configuration and shares nothing with the person's. */
export function privateTmux(scratch: string): Tmux {
  const flags = ['-u', '-f', '/dev/null', '-S', join(scratch, 'tmux.sock')];
  const env = { PATH: process.env.PATH, HOME: scratch, LANG: 'C.UTF-8' };
  return async (...args) => {
    try {
      return (await promisify(execFile)('tmux', [...flags, ...args], { env })).stdout;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      throw new Error('Tests of a terminal UI need `tmux` on the PATH.', { cause: error });
    }
  };
}
