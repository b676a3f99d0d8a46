import { fsyncSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../platform/errors.js';
import { namesIn, replaceFile, unlessMissing, withFile } from '../platform/files.js';
import { git } from '../platform/git.js';
import { temporaryIndex } from '../platform/git-environment.js';
import { requireGit } from '../platform/git-obstacle.js';
import { unlinked } from '../platform/links.js';
import { groupBy, unique } from '../platform/lists.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { Packed } from './packed.js';
import { isSound } from './problems.js';
import { type Blob, readBlobs, segmentsAt, TRACE_PATH } from './segments/in-git.js';
import { compress, FULL_PACK_BYTES, MAX_PACK_BYTES, monthOf, PACKS, packName } from './segments/pack-file.js';
import { eventsIn, startOf } from './segments/read.js';
import { listSegments, pathOf } from './segments/segments.js';
import { dropKept } from './segments/waiting.js';

/** How old a segment is before it is packed by default. Younger ones may still be in someone's open pull request. */
export const PACK_AFTER = '1w';

export interface Packing {
  /** Names in `agent_trace`. */
  packs: string[];
  segments: number;
  events: number;
  bytesBefore: number;
  bytesAfter: number;
  /** Segments that were left alone, because they have a finding or have changed since their commit. */
  damaged: string[];
}

/** The segments of the last commit that are still there, and that begin before a time. Oldest first. */
export function packable(project: Project, before: string): Blob[] {
  const present = new Set(listSegments(project).segments);
  return segmentsAt(project, 'HEAD')
    .filter(({ name }) => present.has(name) && /^\d{4}-\d\d\/\w+\.jsonl$/.test(name))
    .map(({ name, id }) => ({ name, id, at: startOf(pathOf(project, name)) }))
    .filter(({ at }) => at < before)
    .sort((a, b) => compareText(a.at, b.at) || compareText(a.name, b.name));
}

class Packer {
  readonly done: Packing = { packs: [], segments: 0, events: 0, bytesBefore: 0, bytesAfter: 0, damaged: [] };
  /** Segments whose events a pack now holds. */
  readonly folded: string[] = [];
  private readonly packed: Packed;
  private texts: Buffer[] = [];
  private size = 0;
  private day = '';

  constructor(
    private readonly project: Project,
    private readonly before: string,
  ) {
    this.packed = new Packed(project);
  }

  /** The committed `bytes` are packed, so that every clone makes the same pack. */
  add(name: string, bytes: Buffer): void {
    const { done } = this;
    const events = eventsIn(name, bytes);
    if (events.some(({ at }) => at >= this.before) || bytes.length > MAX_PACK_BYTES - FULL_PACK_BYTES) return;
    const linesOf = (text: Buffer): string => text.toString().replaceAll('\r\n', '\n');
    if (!isSound(name, bytes) || linesOf(bytes) !== linesOf(readFileSync(pathOf(this.project, name)))) {
      done.damaged.push(name);
      return;
    }
    this.folded.push(name);
    done.segments++;
    done.events += events.length;
    done.bytesBefore += bytes.length;
    // A run that was cut short, or another clone's, may have packed it already.
    if (this.packed.holds(name, events)) return;
    const first = events[0]?.at ?? '';
    this.day ||= first.startsWith(`${monthOf(name)}`) ? first.slice(0, 10) : `${monthOf(name)}-01`;
    this.texts.push(bytes.at(-1) === 0x0a ? bytes : Buffer.concat([bytes, Buffer.from('\n')]));
    this.size += bytes.length;
    if (this.size >= FULL_PACK_BYTES) this.flush();
  }

  flush(): void {
    if (this.texts.length === 0) return;
    const bytes = compress(Buffer.concat(this.texts));
    const name = packName(this.day, bytes);
    replaceFile(unlinked(this.project, join(this.project.trace, name)), (temporary) =>
      withFile(temporary, 'w', (fd) => {
        writeFileSync(fd, bytes);
        fsyncSync(fd);
      }),
    );
    this.done.packs.push(name);
    this.done.bytesAfter += bytes.length;
    Object.assign(this, { texts: [], size: 0, day: '' });
  }
}

/** Stages the packs and the removals together, since `git commit -a` would take the removals alone. */
function stage({ root, trace }: Project, folded: readonly string[]): boolean {
  const packs = namesIn(join(trace, PACKS)).filter((name) => name.endsWith('.jsonl.gz'));
  const paths = (names: readonly string[]): string => names.map((name) => `${TRACE_PATH}/${name}\0`).join('');
  const update = (flag: string, names: readonly string[]): boolean =>
    git(root, ['update-index', flag, '-z', '--stdin'], paths(names)) !== undefined;
  return (
    update(
      '--add',
      packs.map((name) => `${PACKS}/${name}`),
    ) && update('--force-remove', folded)
  );
}

/**
 * Folds committed segments whose events are all from `before` into packs. A segment goes only when its pack is on disk
 * and staged, so a kill leaves at worst repeated events. Packs are never repacked: two branches that each did would conflict.
 */
export function pack(project: Project, before: string): Packing {
  if (!project.repository) throw new InputError('only committed segments are packed, and this is not a git repository');
  requireGit(project.repository);
  if (temporaryIndex(project.repository)) {
    throw new InputError(
      'git has a temporary index here, which could lose the staged packs; run "orch pack" before the commit',
    );
  }
  const packer = new Packer(project, before);
  for (const blobs of groupBy(packable(project, before), ({ name }) => monthOf(name) ?? '').values()) {
    for (const { name, bytes } of readBlobs(project, blobs)) packer.add(name, bytes);
    packer.flush();
  }
  const { done, folded } = packer;
  if (folded.length === 0) return done;
  if (!stage(project, folded)) {
    throw new InputError(
      'git would not stage the packs, so no segment was removed; run "orch pack" again when no other git command is at work',
    );
  }
  for (const name of folded) {
    dropKept(project, name);
    rmSync(pathOf(project, name), { force: true });
  }
  for (const folder of unique(folded.map((name) => dirname(pathOf(project, name))))) {
    if (namesIn(folder).length === 0) unlessMissing(() => rmdirSync(folder));
  }
  return done;
}
