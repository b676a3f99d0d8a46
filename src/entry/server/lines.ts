/** Hooks for a plugin that keeps this process as its child: a line of JSON in, a line of JSON out. */
import type { HookAdapter } from '../../hosts/host.js';
import { MAX_PAYLOAD_BYTES, type Resident, runHook } from '../../hosts/run-hook.js';
import { writeStdout } from '../../platform/stdio.js';
import { decode } from '../../platform/text.js';
import { Background } from './background.js';

const NEWLINE = 0x0a;

/** Gives undefined for a line past the limit. A line that the input ends in was cut off, and is dropped. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      bytes += part.length;
      if (bytes <= MAX_PAYLOAD_BYTES) parts.push(part);
      if (end < 0) break;
      const line = bytes <= MAX_PAYLOAD_BYTES ? decode(Buffer.concat(parts)) : undefined;
      [parts, bytes, start] = [[], 0, end + 1];
      yield line;
    }
  }
}

function answer(adapter: HookAdapter, line: string | undefined, resident: Resident): string {
  try {
    return runHook(adapter, line, process.env, process.cwd(), resident);
  } catch {
    // Not even the project could be found, so there is no log to write to.
    return '';
  }
}

/** Says first that it is ready, so the parent knows that one which never did has recorded nothing. */
export async function serveLines(adapter: HookAdapter): Promise<void> {
  const background = new Background();
  writeStdout('{"ready":true}\n');
  for await (const line of linesOf(process.stdin)) writeStdout(answer(adapter, line, background) || '{}\n');
}
