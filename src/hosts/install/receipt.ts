import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { replaceFile, unlessMissing } from '../../platform/files.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import { unlinked } from '../../platform/links.js';
import { unique } from '../../platform/lists.js';
import { type Project, toPosix } from '../../platform/project.js';
import { everyWorkTree } from '../../platform/work-trees.js';

/** One thing that `init` does to a file, in a form that can be taken back. */
export type Step =
  | { kind: 'file' }
  | { kind: 'block'; begin: string; end: string }
  | { kind: 'lines'; lines: readonly string[] }
  | { kind: 'hooks' }
  | { kind: 'set'; path: JSONPath; previous?: unknown }
  | { kind: 'include'; path: JSONPath; item: unknown };

export interface FileReceipt {
  /** From the project's root. */
  file: string;
  /** Base64 of the bytes that `init` first found; null if there was no file. */
  original: string | null;
  /** The hash of what `init` left. Absent once a person has changed the file between two runs. */
  written?: string;
  steps: Step[];
  /** In a user's receipt: the host that the file wires. */
  host?: string;
  /** In a user's receipt: the folders above the file that `init` had to make. */
  made?: string[];
}

/** What `init` did in this work tree. It stays on this machine, and every release must be able to read it. */
export interface Receipt {
  hosts: string[];
  files: FileReceipt[];
}

const receiptPath = (project: Project): string => unlinked(project, join(project.local, 'receipt.json'));

export function readReceipt(project: Project): Receipt {
  const held = objectOf(parseOrUndefined(unlessMissing(() => readFileSync(receiptPath(project), 'utf8')) ?? ''));
  return { hosts: arrayOf(held.hosts) as string[], files: arrayOf(held.files) as FileReceipt[] };
}

/** A file that `init` has just written, with the hash of what it found there. */
export type Written = FileReceipt & { found: string | undefined };

/** A later run adds to the first, whose `original` is the one to go back to. */
export function addToReceipt(project: Project, hosts: readonly string[], written: readonly Written[]): void {
  const receipt = readReceipt(project);
  const files = new Map(receipt.files.map((entry) => [entry.file, entry]));
  for (const { found, ...entry } of written) {
    const first = found === undefined ? undefined : files.get(entry.file);
    const untouched = !first || first.written === found;
    const steps = [...(first?.steps ?? []), ...entry.steps];
    files.set(entry.file, { ...entry, ...first, written: untouched ? entry.written : undefined, steps });
  }
  writeReceipt(project, { hosts: unique([...receipt.hosts, ...hosts]), files: [...files.values()] });
}

/** Only its owner may read it, since it holds copies of settings, which may hold keys. */
export function writeReceipt(project: Project, receipt: Receipt): void {
  replaceFile(receiptPath(project), (temporary) => writeFileSync(temporary, JSON.stringify(receipt), { mode: 0o600 }));
}

/** Has another work tree take these files back when it is unwired. */
export function bequeath(project: Project, heir: Project, files: readonly FileReceipt[]): void {
  const moved = ({ file }: FileReceipt): string => toPosix(relative(heir.root, resolve(project.root, file)));
  addToReceipt(
    heir,
    [],
    files.map((entry) => ({ ...entry, file: moved(entry), found: '' })),
  );
}

/**
 * Work trees share the files in git's own folder. While another is wired, it inherits their receipts, so that the last
 * to leave takes them back. Gives the rest.
 */
export function bequeathShared(project: Project, files: readonly FileReceipt[]): FileReceipt[] {
  const heir = everyWorkTree(project).find((tree, at) => at > 0 && readReceipt(tree).hosts.length > 0);
  if (!heir) return [...files];
  const pathOf = ({ file }: FileReceipt): string => resolve(project.root, file);
  const shared = files.filter((entry) => pathOf(entry).startsWith(`${project.repository?.commonDir}${sep}`));
  bequeath(project, heir, shared);
  return files.filter((entry) => !shared.includes(entry));
}

export function dropReceipt(project: Project): void {
  rmSync(receiptPath(project), { force: true });
}
