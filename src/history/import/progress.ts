import type { Tally } from './transcript-file.js';

const REDRAW_MS = 200;

/** Shows on a terminal how much of `totalBytes` has been read while `work` runs. */
export async function withProgress<T>(tally: Tally, totalBytes: number, work: () => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  const draw = (): void => {
    stderr.write(`\rReading transcripts: ${Math.min(100, Math.floor((100 * tally.bytes) / (totalBytes || 1)))}%`);
  };
  const timer = setInterval(draw, REDRAW_MS);
  draw();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write('\r\x1b[K');
  }
}
