/**
 * A WebAssembly module in base 64, written by `npm run generate`. Its `run(length)` hashes the padded message that
 * lies in its `memory` at `MESSAGE_AT`, and leaves the digest at `DIGEST_AT`.
 */
export const KERNEL: string;
export const MESSAGE_AT: number;
export const DIGEST_AT: number;
