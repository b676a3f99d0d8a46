import { join } from 'node:path';

/** Holds what `init --user` keeps for itself: its receipt, and plugins. */
export function userFolder(home: string): string {
  return join(home, '.local', 'share', 'orch');
}
