import { hash } from 'node:crypto';

/** Hex SHA-256. The hook's bundle swaps this file for `small-sha256.ts`, which starts faster. */
export function sha256(data: string | Buffer): string {
  return hash('sha256', data, 'hex');
}
