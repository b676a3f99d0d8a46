import { isAbsolute } from 'node:path';
import { isDecision } from '../events/types.js';
import { ORCHESTRATION } from '../platform/project.js';
import { type DamagedLine, type EventLine, isIntact, linkTo } from './segments/line.js';
import { isPack } from './segments/pack-file.js';
import { scanBytes } from './segments/read.js';
import { holdsDecisions } from './segments/segments.js';

const MAX_LISTED = 200;
const RESTORE = 'Restore it from git or a kept copy with "orch verify --fix".';

/** A `finding` makes `verify` and `replay --check` fail. A `warning` does not. */
const KINDS = {
  torn: ['warning', 'Nothing: the call went on, and the rest of the file is read.'],
  newer: ['warning', 'Upgrade orch to read it. It is left untouched.'],
  foreign: ['warning', 'Move it elsewhere if it does not belong here. It is left untouched.'],
  gap: [
    'warning',
    'They may be on another branch or not yet committed; "orch replay" brings back what this clone kept.',
  ],
  deleted: ['warning', 'Nothing, if a revert or a clean-up did it. Otherwise check the file out of the commit before.'],
  unpurged: ['warning', 'Run "orch purge" with that id again.'],
  garbled: ['finding', RESTORE],
  conflict: ['finding', 'Delete the marker lines and keep the events of both sides.'],
  invalid: ['finding', RESTORE],
  altered: ['finding', `${RESTORE} To remove a leak, use "orch purge".`],
  unlinked: ['finding', RESTORE],
  rewritten: ['finding', `Review that change. ${RESTORE} To remove a leak, use "orch purge".`],
  misplaced: ['finding', 'It is ignored. orch never writes one there, so ask who did, and delete the line.'],
  link: ['finding', 'It is not followed. Delete it, or put a real file or folder in its place.'],
  lessons: ['finding', 'Run "orch replay".'],
} as const;

export interface Problem {
  severity: 'finding' | 'warning';
  kind: keyof typeof KINDS;
  /** From the project's root. That of a waiting segment is absolute. */
  file: string;
  line?: number;
  message: string;
  fix: string;
}

export function segmentFile(name: string): string {
  return isAbsolute(name) ? name : `${ORCHESTRATION}/agent_trace/${name}`;
}

/** Collects what is wrong with a ledger, listing a bounded number of each severity. */
export class Problems {
  readonly listed: Problem[] = [];
  readonly count = { finding: 0, warning: 0 };
  /** Every file with a finding, listed or not. */
  readonly faulty = new Set<string>();
  private segment = '';
  private previous: string | undefined;
  /** After a damaged line, which has been reported, the next link cannot be checked. */
  private afterDamage = false;

  add(kind: Problem['kind'], file: string, line: number | undefined, message: string): void {
    const [severity, fix] = KINDS[kind];
    if (severity === 'finding') this.faulty.add(file);
    if (++this.count[severity] <= MAX_LISTED) this.listed.push({ severity, kind, file, line, message, fix });
  }

  /** Names other tools' segments, and symbolic links. */
  addStrangers(foreign: readonly string[], links: readonly string[]): void {
    for (const name of foreign) this.add('foreign', segmentFile(name), undefined, 'JSONL that orch did not write');
    for (const link of links) this.add('link', link, undefined, 'a symbolic link');
  }

  /** Checks each line of a segment, in order, against its own hash and its neighbour's. */
  inspect(line: EventLine | DamagedLine, segment: string, number: number): void {
    if (segment !== this.segment) Object.assign(this, { segment, previous: undefined, afterDamage: false });
    if (line.kind !== 'event') this.add(line.kind, segmentFile(segment), number, line.detail);
    else if (isDecision(line.event) && !holdsDecisions(segment)) {
      this.add('misplaced', segmentFile(segment), number, `a ${line.event.type} event outside decisions/`);
      // The chain goes on from the line before, if this one was slipped in.
      this.afterDamage = true;
      return;
    } else if (!isIntact(line)) {
      this.add('altered', segmentFile(segment), number, `event ${line.event.id} does not match its hash`);
    } else if (!this.follows(line)) {
      this.add('unlinked', segmentFile(segment), number, 'the line before this one was removed, moved or replaced');
    }
    this.afterDamage = line.kind !== 'event';
    if (line.kind === 'event') this.previous = line.hash;
  }

  private follows({ prev, hash }: EventLine): boolean {
    const beginsSegment = prev === undefined && isPack(this.segment);
    return this.afterDamage || beginsSegment || prev === linkTo(this.previous) || hash === this.previous;
  }
}

/** Whether the content of a segment or a pack has no finding. */
export function isSound(name: string, bytes: Buffer): boolean {
  const problems = new Problems();
  scanBytes(name, bytes, (line, number) => problems.inspect(line, name, number));
  return problems.count.finding === 0;
}
