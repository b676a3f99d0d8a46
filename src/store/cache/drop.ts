import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { summariesDir } from './summaries.js';

/** Deletes all that was worked out from events, in one work tree's folder of local state. */
export function dropCaches(local: string): void {
  for (const dir of [join(local, 'cache'), summariesDir({ local })]) rmSync(dir, { recursive: true, force: true });
}
