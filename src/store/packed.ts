import type { LedgerEvent } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { type Blob, readBlobs } from './segments/in-git.js';
import { isPack, monthOf } from './segments/pack-file.js';
import { eventsIn } from './segments/read.js';
import { listSegments, pathOf } from './segments/segments.js';

/** Says whether a segment's events are in a pack. It holds one month's ids at a time, so ask in the order of names. */
export class Packed {
  private month: string | undefined;
  private ids = new Set<string>();

  /** The work tree's packs count, and those `inGit`. */
  constructor(
    private readonly project: Project,
    private readonly inGit: readonly Blob[] = [],
  ) {}

  holds(segment: string, events: readonly LedgerEvent[]): boolean {
    if (monthOf(segment) !== this.month) this.load(monthOf(segment));
    return events.length > 0 && events.every(({ id }) => this.ids.has(id));
  }

  private load(month: string | undefined): void {
    const { project } = this;
    const isOfMonth = (name: string): boolean => isPack(name) && monthOf(name) === month;
    const here = listSegments(project).segments.filter(isOfMonth);
    const elsewhere = this.inGit.filter(({ name }) => isOfMonth(name) && !here.includes(name));
    this.month = month;
    this.ids = new Set();
    const add = (events: readonly LedgerEvent[]): void => {
      for (const { id } of events) this.ids.add(id);
    };
    for (const name of here) add(eventsIn(pathOf(project, name)));
    for (const { name, bytes } of readBlobs(project, elsewhere)) add(eventsIn(name, bytes));
  }
}
