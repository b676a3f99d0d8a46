import { isDecision, type LedgerEvent } from '../../events/types.js';
import { evolveTitle, TITLE, type Title } from '../../features/recording/title.js';

/** Past this many, the earliest session's title starts afresh. */
const MOST_TITLES = 10_000;

/** The titles of the sessions in a stream of events. It sees events before any filter, which would hide most of a title. */
export class Titles {
  private readonly titles = new Map<string, Title>();

  /** The same object goes on growing with the session. */
  of(session: string): Title {
    const title = this.titles.get(session) ?? TITLE.initial(session);
    this.titles.set(session, title);
    if (this.titles.size > MOST_TITLES) this.titles.delete(this.titles.keys().next().value ?? '');
    return title;
  }

  add(event: LedgerEvent): void {
    if (!isDecision(event)) evolveTitle(this.of(event.session), event);
  }

  /** Passes the events on, `ahead` behind what it has read, so that a title is known where its session starts. */
  *reading(events: Iterable<LedgerEvent>, ahead: number = 0): Generator<LedgerEvent> {
    const held: LedgerEvent[] = [];
    let count = 0;
    for (const event of events) {
      this.add(event);
      held[count++ % (ahead + 1)] = event;
      if (count > ahead) yield held[count % (ahead + 1)] as LedgerEvent;
    }
    for (let at = Math.max(0, count - ahead); at < count; at++) yield held[at % (ahead + 1)] as LedgerEvent;
  }
}
