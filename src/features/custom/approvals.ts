/** What `orch trust` has approved. It lies in git's common folder, which no commit can write to. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { unlessMissing, writeAtomic } from '../../platform/files.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import { acquireLock } from '../../platform/lock.js';
import type { Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { readSource, type Source } from './source.js';

export const APPROVALS_NAME = 'trusted-middleware.json';
/** Work trees and branches may each hold another version of a module. */
const MAX_VERSIONS = 20;
const LOCK_WAIT_MS = 15_000;

export interface Approval {
  /** The module's name in the registry when it was approved. */
  name: string;
  /** From the project's root. */
  entry: string;
  at: string;
  files: Pick<Source, 'path' | 'sha256'>[];
}

/** Approved content, as it was just read. */
export interface Trusted {
  approval: Approval;
  sources: Source[];
}

export const modulesDir = (project: Project): string => join(project.common, 'modules');
const approvalsPath = (project: Project): string => join(project.common, APPROVALS_NAME);

export function digestOf(files: Approval['files']): string {
  return sha256(JSON.stringify(files.map((file) => [file.path, file.sha256])));
}

function isApproval(value: unknown): value is Approval {
  const { name, entry, at, files } = objectOf(value);
  const listed = arrayOf(files).map(objectOf);
  const texts = [name, entry, at, ...listed.flatMap((file) => [file.path, file.sha256])];
  return texts.every((text) => typeof text === 'string') && listed[0]?.path === entry;
}

/** Without git, local state lies in `.orchestration`, so an archive could bring its own approvals. */
export function requireClone({ repository }: Project): void {
  if (!repository)
    throw new InputError('approvals are kept in the git folder, and this project has none; run "git init"');
}

/** The latest first. A damaged file approves nothing. */
export function readApprovals(project: Project): Approval[] {
  const text = project.repository && unlessMissing(() => readFileSync(approvalsPath(project), 'utf8'));
  return arrayOf(objectOf(parseOrUndefined(text ?? '')).approvals).filter(isApproval);
}

function changeApprovals(project: Project, change: (approvals: Approval[]) => Approval[]): void {
  requireClone(project);
  const release = acquireLock(modulesDir(project), LOCK_WAIT_MS);
  if (!release) throw new InputError('another "orch trust" is running; try again');
  try {
    writeAtomic(approvalsPath(project), `${JSON.stringify({ approvals: change(readApprovals(project)) }, null, 2)}\n`);
  } finally {
    release();
  }
}

export function approve(project: Project, name: string, entry: string, sources: readonly Source[]): void {
  const files = sources.map((source) => ({ path: source.path, sha256: source.sha256 }));
  changeApprovals(project, (held) => {
    const others = held.filter((one) => one.entry !== entry);
    const earlier = held.filter((one) => one.entry === entry && digestOf(one.files) !== digestOf(files));
    return [{ name, entry, at: new Date().toISOString(), files }, ...earlier.slice(0, MAX_VERSIONS - 1), ...others];
  });
}

/** Withdraws every version of these modules. */
export function revoke(project: Project, entries: readonly string[]): void {
  changeApprovals(project, (held) => held.filter(({ entry }) => !entries.includes(entry)));
}

/** The one of `approvals` that the files match now. Those same bytes name the same imports, so nothing is parsed. */
export function trustedAmong(project: Project, approvals: readonly Approval[]): Trusted | undefined {
  const read = new Map<string, Source>();
  const sourceAt = (path: string): Source => {
    const source = read.get(path) ?? readSource(project, path);
    read.set(path, source);
    return source;
  };
  const approval = approvals.find(({ files }) => {
    try {
      return files.every((file) => sourceAt(file.path).sha256 === file.sha256);
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  });
  return approval && { approval, sources: approval.files.map(({ path }) => sourceAt(path)) };
}
