/** YAML as a tree that knows where each node stands, for errors and for edits. Every scalar is text: `007` stays `007`. */
import type { Event } from 'js-yaml';
import { yaml } from '../libraries.cjs';
import { grouped, looseKey } from '../text.js';
import { eventsOf, failAt, QUOTE_GLOBS } from './events.js';

/** Counted with aliases expanded, which is what stops an alias bomb. */
const MAX_NODES = 100_000;
/** A long text counts as several values. */
const CHARS_PER_NODE = 20;

interface Placed {
  /** Offsets into the text; -1 for an empty value. */
  start: number;
  end: number;
}
export type Scalar = Placed & { kind: 'scalar'; value: string; quoted: boolean };
export type List = Placed & { kind: 'list'; items: Node[]; flow: boolean };
export type Mapping = Placed & { kind: 'map'; pairs: [Scalar, Node][]; flow: boolean };
export type Node = Scalar | List | Mapping;

class Builder {
  private next = 0;
  private nodes = 0;
  private readonly anchors = new Map<string, { node: Node; nodes: number }>();

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  documents(): Node[] {
    const documents: Node[] = [];
    while (this.events[this.next++]) documents.push(...this.children());
    return documents;
  }

  private children(): Node[] {
    const children: Node[] = [];
    for (
      let event = this.events[this.next++];
      event && event.type !== yaml().EVENT_ID.POP;
      event = this.events[this.next++]
    ) {
      if (event.type !== yaml().EVENT_ID.DOCUMENT) children.push(this.node(event));
    }
    return children;
  }

  private node(event: Extract<Event, { anchorStart: number }>): Node {
    const { text } = this;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === yaml().EVENT_ID.ALIAS) {
      const target =
        this.anchors.get(anchor) ?? failAt(text, event.anchorStart, `*${anchor} is read as an alias; ${QUOTE_GLOBS}`);
      this.nodes += target.nodes;
      if (this.nodes > MAX_NODES)
        failAt(text, event.anchorStart, `aliases expand to more than ${grouped(MAX_NODES)} values`);
      // An edit of this value must replace the alias, not the anchor that others share.
      const here = { start: event.anchorStart - 1, end: event.anchorEnd, quoted: false };
      return target.node.kind === 'scalar' ? { ...target.node, ...here } : target.node;
    }
    const tag = text.slice(event.tagStart, event.tagEnd);
    if (tag && !/^!!(str|int|seq|map)$/.test(tag))
      failAt(text, event.tagStart, `${tag} is read as a tag; ${QUOTE_GLOBS}`);
    const before = this.nodes++;
    const node = event.type === yaml().EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event);
    if (node.kind === 'scalar') this.nodes += Math.floor(node.value.length / CHARS_PER_NODE);
    if (anchor) this.anchors.set(anchor, { node, nodes: this.nodes - before });
    return node;
  }

  private scalar(event: Extract<Event, { valueStart: number }>): Scalar {
    const { style, valueStart: start, valueEnd: end } = event;
    const quoted = style === yaml().SCALAR_STYLE.SINGLE_QUOTED || style === yaml().SCALAR_STYLE.DOUBLE_QUOTED;
    const value = yaml().getScalarValue(this.text, event);
    const isNull = style === yaml().SCALAR_STYLE.PLAIN && /^(~|null)$/i.test(value);
    return { kind: 'scalar', value: isNull ? '' : value, quoted, start, end };
  }

  private collection(event: Extract<Event, { start: number }>): Node {
    const items = this.children();
    const placed = { start: event.start, end: items.reduce((end, item) => Math.max(end, item.end), event.start) };
    const flow = event.style === yaml().COLLECTION_STYLE.FLOW;
    if (event.type === yaml().EVENT_ID.SEQUENCE) return { kind: 'list', items, flow, ...placed };
    const pairs: Mapping['pairs'] = [];
    const merged: Mapping['pairs'] = [];
    const keys = new Set<string>();
    for (let at = 0; at < items.length; at += 2) {
      const [key, value] = [items[at], items[at + 1]];
      if (key?.kind !== 'scalar' || !value) continue;
      if (keys.size === keys.add(key.value).size) failAt(this.text, key.start, `the key "${key.value}" appears twice`);
      if (key.value !== '<<') pairs.push([key, value]);
      else
        merged.push(
          ...(value.kind === 'list' ? value.items : [value]).flatMap((one) => (one.kind === 'map' ? one.pairs : [])),
        );
    }
    return { kind: 'map', pairs: [...pairs, ...merged.filter(([key]) => !keys.has(key.value))], flow, ...placed };
  }
}

export function parseYaml(text: string): Node[] {
  return new Builder(text, eventsOf(text)).documents();
}

/** The pair for the first of `names` that a mapping has, in any letter case, with or without underscores. */
export function pairOf(node: Node | undefined, names: readonly string[]): [Scalar, Node] | undefined {
  const pairs = node?.kind === 'map' ? node.pairs : [];
  return names.flatMap((name) => pairs.filter(([key]) => looseKey(key.value) === looseKey(name)))[0];
}

export function isEmpty(node: Node | undefined): boolean {
  return !node || (node.kind === 'scalar' && node.value.trim() === '');
}
