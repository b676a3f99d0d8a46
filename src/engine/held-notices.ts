/** Hosts show nothing that a hook says as a turn is cut short, so that is kept for the person's next prompt. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, overwrite, unlessMissing } from '../platform/files.js';
import { fileKey } from '../platform/fnv.js';
import { parseOrUndefined, stringsOf } from '../platform/json.js';
import type { Project } from '../platform/project.js';
import { everyLocalDir } from '../platform/work-trees.js';
import { toldDir } from './faults.js';

const heldFile = (project: Project, session: string): string => join(toldDir(project), `held-${fileKey(session)}`);

/** Gives each notice once. */
export function takeHeld(project: Project, session: string): string[] {
  const file = heldFile(project, session);
  const text = unlessMissing(() => readFileSync(file, 'utf8'));
  if (text === undefined) return [];
  rmSync(file, { force: true });
  return stringsOf(parseOrUndefined(text));
}

/** `notices` must be masked, as all that is stored. */
export function hold(project: Project, session: string, notices: readonly string[]): void {
  if (notices.length === 0) return;
  overwrite(heldFile(project, session), JSON.stringify([...takeHeld(project, session), ...notices]));
}

/** For a purge: drops what is held in every work tree. */
export function dropHeld(project: Project): void {
  for (const dir of everyLocalDir(project).map((local) => toldDir({ ...project, local })))
    for (const name of namesIn(dir)) if (name.startsWith('held-')) rmSync(join(dir, name), { force: true });
}
