import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { maskText } from '../analysis/secrets/mask.js';
import { inFolder, statOf, unlessMissing } from '../platform/files.js';
import { fileKey } from '../platform/fnv.js';
import { hasGitJustFailed } from '../platform/git.js';
import { gitObstacle } from '../platform/git-obstacle.js';
import { escaped, parseOrUndefined } from '../platform/json.js';
import type { Project } from '../platform/project.js';
import { clip, oneLine } from '../platform/text.js';
import { everyLocalDir } from '../platform/work-trees.js';

const MAX_LOG_BYTES = 128 * 1024;
const MAX_MESSAGE = 400;

export interface Fault {
  at: string;
  message: string;
}

export function faultLog(project: Project): string {
  return join(project.local, 'faults.jsonl');
}

export function readFaults(project: Project): Fault[] {
  const lines = unlessMissing(() => readFileSync(faultLog(project), 'utf8').split('\n')) ?? [];
  return lines.map(parseOrUndefined).filter((fault): fault is Fault => (fault as Fault | undefined)?.at !== undefined);
}

/** Deletes the logs, in every work tree, that hold `text`. */
export function forgetFaults(project: Project, text: string): void {
  for (const log of everyLocalDir(project).map((local) => faultLog({ ...project, local }))) {
    for (const path of [log, `${log}.old`]) {
      if (unlessMissing(() => readFileSync(path))?.includes(escaped(text))) rmSync(path);
    }
  }
}

/** Holds a mark for each thing that the person has been told. */
export const toldDir = (project: Project): string => join(project.local, 'told');

/** True the first time that it is called with `key`. Falls back on the system's temporary folder when the disk fails. */
export function firstTime(project: Project, key: string): boolean {
  const name = fileKey(project.root + key);
  const marks = [join(toldDir(project), name), join(tmpdir(), `orch-told-${name}`)];
  if (marks.some((mark) => existsSync(mark))) return false;
  for (const mark of marks) {
    try {
      inFolder(mark, () => writeFileSync(mark, '', { flag: 'wx' }));
      break;
    } catch {
      // With nowhere to keep the mark, the person is told again rather than never.
    }
  }
  return true;
}

/** The line to show the person, once a session, after git has refused the repository. `doctor` finds it afresh, so it is not logged. */
export function reportGitObstacle(project: Project, session: string): string | undefined {
  const obstacle = hasGitJustFailed() && gitObstacle(project.repository);
  if (!obstacle || !firstTime(project, `${session} ${obstacle.message}`)) return undefined;
  return oneLine(
    `orch: ${obstacle.message}. Your agent carries on and is recorded, but what needs git is skipped. ${obstacle.fix}`,
  );
}

/** Logs a fault once a session, and gives the line to show the person then. Never throws. */
export function reportFault(project: Project, session: string, cause: string): string | undefined {
  const message = clip(oneLine(maskText(cause, { root: project.root })), MAX_MESSAGE);
  const systemError = /^E[A-Z]+(?=:)/.exec(message)?.[0];
  if (!firstTime(project, `${session} ${systemError ?? message}`)) return undefined;
  try {
    const log = faultLog(project);
    if ((statOf(log)?.size ?? 0) > MAX_LOG_BYTES) renameSync(log, `${log}.old`);
    inFolder(log, () => appendFileSync(log, `${JSON.stringify({ at: new Date().toISOString(), message })}\n`));
  } catch {
    // The fault may be the disk itself.
  }
  return `orch: ${message} (your agent carries on; "orch doctor" says more)`;
}
