/** Loading `node:crypto` costs a sixth of Node's start. A kernel of a kilobyte in WebAssembly costs a tenth of that. */
import { hash } from 'node:crypto';
import { lazy } from './lists.js';
import { DIGEST_AT, KERNEL, MESSAGE_AT } from './sha256-kernel.generated.js';

/** From this much in all, `node:crypto` pays off. The kernel's memory holds more. */
const NATIVE_FROM_BYTES = 256 * 1024;
let bytesSoFar = 0;

declare const WebAssembly: {
  Module: new (bytes: Buffer) => object;
  Instance: new (module: object) => { exports: { run(length: number): void; memory: { buffer: ArrayBuffer } } };
};

/** Undefined where WebAssembly is switched off, or has too little address space. */
const kernel = lazy(() => {
  try {
    const { run, memory } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNEL, 'base64'))).exports;
    return { run, memory: Buffer.from(memory.buffer) };
  } catch {
    return undefined;
  }
});

/** Hex SHA-256, equal to `node:crypto`'s. */
export function sha256(data: string | Buffer): string {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  bytesSoFar += bytes.length;
  const small = bytesSoFar < NATIVE_FROM_BYTES ? kernel() : undefined;
  if (!small) return hash('sha256', bytes, 'hex');
  const padded = new Uint8Array((bytes.length + 72) & ~63);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  new DataView(padded.buffer).setUint32(padded.length - 4, bytes.length * 8);
  small.memory.set(padded, MESSAGE_AT);
  small.run(padded.length);
  return small.memory.toString('hex', DIGEST_AT, DIGEST_AT + 32);
}
