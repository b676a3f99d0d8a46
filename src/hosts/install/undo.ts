import { readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { encodedLike, namesIn, unlessMissing, writeAtomic } from '../../platform/files.js';
import { arrayOf, objectOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors } from '../../platform/repository.js';
import { sha256 } from '../../platform/sha256.js';
import { decode } from '../../platform/text.js';
import { JsonEdit } from './json-edit.js';
import { isLink, obstacleTo } from './obstacles.js';
import type { Change } from './plan.js';
import type { FileReceipt, Step } from './receipt.js';
import { isOurHandler } from './wiring.js';

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Removes a value, and then each list or object above it that this leaves empty and that `init` had made. */
function remove(json: JsonEdit, path: JSONPath, original: JsonEdit): void {
  json.set(path, undefined);
  const parent = path.slice(0, -1);
  const isEmpty = parent.length > 0 && Object.keys(json.get(parent) ?? [0]).length === 0;
  if (isEmpty && original.get(parent) === undefined) remove(json, parent, original);
}

function removeHandlers(json: JsonEdit, original: JsonEdit): void {
  for (const event of Object.keys(objectOf(json.get(['hooks'])))) {
    for (const [group, entry] of [...arrayOf(json.get(['hooks', event])).entries()].reverse()) {
      const handlers = arrayOf(objectOf(entry).hooks);
      const ours = handlers.findIndex(isOurHandler);
      if (ours >= 0)
        remove(
          json,
          handlers.length === 1 ? ['hooks', event, group] : ['hooks', event, group, 'hooks', ours],
          original,
        );
    }
  }
}

function undoInJson(
  text: string,
  step: Extract<Step, { kind: 'hooks' | 'set' | 'include' }>,
  label: string,
  before: string,
): string {
  const [json, original] = [new JsonEdit(text, label), new JsonEdit(before, label)];
  if (step.kind === 'hooks') removeHandlers(json, original);
  else if (step.kind === 'include') {
    const index = json.list(step.path).findIndex((item) => isSame(item, step.item));
    if (index >= 0) remove(json, [...step.path, index], original);
  } else if (step.previous !== undefined) json.set(step.path, step.previous);
  else if (json.get(step.path) !== undefined) remove(json, step.path, original);
  return json.text;
}

function undo(text: string, step: Step, label: string, before: string): string {
  if (step.kind === 'file') return '';
  if (step.kind === 'lines')
    return text.replace(/^.*(\r?\n|$)/gm, (line) => (step.lines.includes(line.trim()) ? '' : line));
  if (step.kind !== 'block') return undoInJson(text, step, label, before);
  const [from, to] = [text.indexOf(step.begin), text.indexOf(step.end)];
  if (from < 0 || to < from) return text;
  return text.slice(0, from).replace(/(?<=\n)\r?\n$/, '') + text.slice(to + step.end.length).replace(/^\r?\n/, '');
}

/** The bytes to leave, or null to leave no file. A file that nobody has changed since gets back its very bytes. */
function restored({ file, original, written, steps }: FileReceipt, current: Buffer): Buffer | null {
  const before = original === null ? null : Buffer.from(original, 'base64');
  if (written === sha256(current) && !steps.some(({ kind }) => kind === 'file')) return before;
  const held = decode(current);
  const text = steps.reduceRight((left, step) => undo(left, step, file, before ? decode(before) : ''), held);
  if (text === held) return current;
  return /^\s*(\{\s*\}\s*)?$/.test(text) && (!before || text === '') ? null : encodedLike(current, text);
}

/** Removes `dir` if it is empty, and then each folder above it that this leaves empty. */
export function removeEmpty(dir: string, mayRemove: (dir: string) => boolean): void {
  for (const one of ancestors(dir)) {
    if (namesIn(one).length > 0 || isLink(one) || !mayRemove(one)) break;
    unlessMissing(() => rmdirSync(one));
  }
}

/**
 * Takes back what the receipts describe. Nothing is written until every file has been worked out.
 * A path that has since come to lead elsewhere is left alone.
 */
export function takeBack(
  project: Project,
  receipts: readonly FileReceipt[],
  mayRemove: (dir: string) => boolean = (): boolean => true,
): Change[] {
  const work = receipts.flatMap((receipt) => {
    const path = resolve(project.root, receipt.file);
    if (obstacleTo(project, path)) return [];
    const current = unlessMissing(() => readFileSync(path));
    const bytes = current && restored(receipt, current);
    return bytes === undefined || (current && bytes?.equals(current)) ? [] : [{ file: receipt.file, path, bytes }];
  });
  return work.map(({ file, path, bytes }): Change => {
    if (bytes) writeAtomic(realPath(path), bytes);
    else {
      rmSync(path);
      removeEmpty(dirname(path), mayRemove);
    }
    return { file, action: bytes ? 'updated' : 'removed' };
  });
}
