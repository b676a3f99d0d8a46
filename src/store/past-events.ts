import { ulid } from 'ulid';
import type { SessionEvent } from '../events/types.js';
import { InputError } from '../platform/errors.js';
import { isCheckedOut, ORCHESTRATION, type Project } from '../platform/project.js';
import { markStale } from './cache/sessions.js';
import { encodeLines } from './segments/line.js';
import { publishSegment } from './segments/publish.js';
import { appendToView } from './segments/view.js';
import { MAX_SEGMENT_BYTES } from './segments/writer.js';

/**
 * Writes events that already have their ids, times and places, as an import's do. They go into closed segments, which
 * need no lock. One holds a single month, so that it lies in that month's folder.
 */
export class PastEvents {
  private text = '';
  private hash: string | undefined;
  private firstAt = '';
  private readonly sessions = new Set<string>();

  constructor(private readonly project: Project) {
    if (!isCheckedOut(project)) throw new InputError(`this checkout has no ${ORCHESTRATION} to add events to`);
  }

  add(event: SessionEvent): void {
    if (this.text.length >= MAX_SEGMENT_BYTES || event.at.slice(0, 7) > this.firstAt.slice(0, 7)) this.close();
    const { text, hash } = encodeLines([event], this.hash);
    this.sessions.add(event.session);
    this.firstAt ||= event.at;
    this.text += text;
    this.hash = hash;
  }

  close(): void {
    const { project, text, firstAt } = this;
    if (text === '') return;
    publishSegment(project, `${firstAt.slice(0, 7)}/${ulid(Date.parse(firstAt))}.jsonl`, text);
    appendToView(project, text);
    // A session that is still running must number its next event after these.
    for (const session of this.sessions) markStale(project, session);
    this.sessions.clear();
    this.text = '';
    this.hash = undefined;
    this.firstAt = '';
  }
}
