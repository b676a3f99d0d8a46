import { hash } from 'node:crypto';

/** Hex SHA-256. */
export function sha256(data: string | Buffer): string {
  return hash('sha256', data, 'hex');
}

/** The first 12 hex digits, which is how the ledger names content. */
export function shortHash(data: string | Buffer): string {
  return sha256(data).slice(0, 12);
}
