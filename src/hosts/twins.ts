/** With both the user's wiring and a project's, a host sends each payload twice. The first to arrive is answered. */
import { appendFileSync, existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../platform/errors.js';
import { inFolder, removeOlder, statOf, unlessMissing } from '../platform/files.js';
import type { JsonObject } from '../platform/json.js';
import type { Project } from '../platform/project.js';
import { shortHash } from '../platform/sha256.js';
import type { Environment } from './host.js';
import { userFolder } from './user-folder.js';

/** A twin that has not come by now is not coming. */
const TWIN_MS = 30_000;
/** With one wiring every mark is left behind, so about one payload in this many sweeps. */
const SWEEP_EVERY = 32;

/** A mark is named by a hash, from which a short prompt could be guessed. The payload's ids and times are enough. */
export function withoutPrompt(payload: JsonObject): string {
  return JSON.stringify(payload, (field, value) => (/^(text|prompt|initialPrompt)$/.test(field) ? undefined : value));
}

/** Like calls of one reply can have the very same payload, so a mark counts those that its wiring is ahead by. */
function meetsMark(mark: string, wiring: string): boolean {
  const held = unlessMissing(() => readFileSync(mark, 'utf8')) ?? '';
  const isOthers = !held.startsWith(wiring);
  if (!isOthers) appendFileSync(mark, '+');
  else if (held.endsWith('+')) writeFileSync(mark, held.slice(0, -1));
  else rmSync(mark, { force: true });
  return isOthers;
}

/** Whether the other wiring has already delivered this payload. The first to see it leaves a mark for the second. */
export function isTwin(project: Project, text: string, env: Environment): boolean {
  const wiring = env.ORCH_WIRING || 'project';
  if (wiring === 'project' && !(env.HOME && existsSync(join(userFolder(env.HOME), 'receipt.json')))) return false;
  const dir = join(project.local, 'twins');
  const key = shortHash(text.trim());
  const [mark, own] = [join(dir, key), join(dir, `${key}.${wiring}.${process.pid}`)];
  try {
    if (Number.parseInt(key, 16) % SWEEP_EVERY === 0) removeOlder(dir, TWIN_MS);
    if (Date.now() - (statOf(mark)?.mtimeMs ?? Date.now()) > TWIN_MS) rmSync(mark, { force: true });
    // A link appears with its content, and only for one of two that try at once.
    inFolder(own, () => writeFileSync(own, wiring));
    linkSync(own, mark);
    return false;
  } catch (error) {
    return codeOf(error) === 'EEXIST' && meetsMark(mark, wiring);
  } finally {
    if (existsSync(own)) rmSync(own);
  }
}
