import { stringsOf } from '../../../platform/json.js';
import { sumOf, unique } from '../../../platform/lists.js';
import { oneLine } from '../../../platform/text.js';
import { TERM_KINDS } from '../contents.js';
import type { Session } from '../gather.js';
import type { SearchData } from '../page/contract.js';
import { Markup } from './markup.js';

/** JSON for an attribute in single quotes, where JSON's own quotes need no escaping. */
const encoded = (value: unknown): string =>
  JSON.stringify(value).replace(/[&<>']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function termsOf({ terms, session, host, model, from, to }: Session): [kind: string, texts: string[]][] {
  const all: [string, string[]][] = [
    ...TERM_KINDS.map((kind): [string, string[]] => [kind, terms[kind] ?? []]),
    ['session', [session]],
    ['agent', stringsOf(host, model)],
    ['day', [from.slice(0, 10), to.slice(0, 10)]],
  ];
  return all.flatMap(([kind, texts]) => (texts.length > 0 ? [[kind, unique(texts.map(oneLine))]] : []));
}

/** Builds the `SearchData` of a page. */
export class SearchIndex {
  private readonly places = new Map<string, number>();
  private readonly sessions: SearchData['sessions'] = [];

  /** Gives the bytes that the session took. Undefined, with nothing added, if that would be more than `room`. */
  add(session: Session, room: number): number | undefined {
    const fresh = new Map<string, number>();
    const placeOf = (text: string): number => {
      const place = this.places.get(text) ?? fresh.get(text) ?? this.places.size + fresh.size;
      if (!this.places.has(text)) fresh.set(text, place);
      return place;
    };
    const entry = Object.fromEntries(termsOf(session).map(([kind, texts]) => [kind, texts.map(placeOf)]));
    const bytes = sumOf([entry, ...fresh.keys()], (value) => Buffer.byteLength(encoded(value)) + 1);
    if (bytes > room) return undefined;
    for (const [text, place] of fresh) this.places.set(text, place);
    this.sessions.push(entry);
    return bytes;
  }

  markup(): Markup {
    const data: SearchData = { texts: [...this.places.keys()], sessions: this.sessions };
    return new Markup(`<div id="search-data" hidden data-json='${encoded(data)}'></div>`);
  }
}
