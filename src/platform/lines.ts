import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** Splits a stream of bytes into lines in bounded memory. A line past `maxBytes` comes out as null. */
export class LineSplitter {
  /** Bytes up to and including the last newline. */
  consumed = 0;
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(private readonly maxBytes: number) {}

  push(chunk: Buffer): (string | null)[] {
    const last = chunk.lastIndexOf(NEWLINE);
    if (last < 0) {
      this.hold(chunk);
      return [];
    }
    const first = chunk.indexOf(NEWLINE);
    this.consumed += this.heldBytes + last + 1;
    this.hold(chunk.subarray(0, first));
    const lines: (string | null)[] = first < last ? chunk.toString('utf8', first + 1, last).split('\n') : [];
    lines.unshift(this.rest());
    this.hold(chunk.subarray(last + 1));
    return lines;
  }

  /** What follows the last newline. */
  rest(): string | null {
    const line = this.heldBytes > this.maxBytes ? null : Buffer.concat(this.held).toString();
    this.held = [];
    this.heldBytes = 0;
    return line;
  }

  private hold(part: Buffer): void {
    this.heldBytes += part.length;
    if (this.heldBytes > this.maxBytes) this.held = [];
    else this.held.push(Buffer.from(part));
  }
}

/** A file's bytes from `offset`. Each chunk is valid only until the next is asked for. */
export function* chunksOf(path: string, offset: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const fd = openSync(path, 'r');
  try {
    for (let position = offset; ; ) {
      const length = readSync(fd, buffer, 0, CHUNK_BYTES, position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(fd);
  }
}
