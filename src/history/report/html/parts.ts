/** Small pieces of the page. Sizes are SVG attributes, because the page's policy forbids inline styles. */
import { clip, grouped } from '../../../platform/text.js';
import type { Lane } from '../track.js';
import { type Content, html, type Markup } from './markup.js';

export const LANES: Record<Lane, string> = {
  lookup: 'Lookups',
  edit: 'Edits',
  write: 'Writes',
  check: 'Check runs',
  shell: 'Commands',
  delegate: 'Hand-offs',
  other: 'Other calls',
  subagent: 'Subagent calls',
  suggestion: 'Suggestions',
  refusal: 'Refusals',
  passed: 'Checks passed',
  failed: 'Checks failed',
  unknown: 'Checks unclear',
};

/** `950`, `12.3k`, `4.5M`. */
export function short(count: number): string {
  if (count < 1000) return grouped(count);
  const [unit, size] = count < 999_500 ? ['k', 1e3] : count < 999_500_000 ? ['M', 1e6] : ['G', 1e9];
  return `${Number((count / size).toPrecision(3))}${unit}`;
}

export const percent = (share: number | null): string => (share === null ? '–' : `${Math.round(share * 100)}%`);
export const minute = (at: string): string => at.slice(0, 16).replace('T', ' ');
export const tenth = (value: number): number => Math.round(value * 10) / 10;

export const code = (text: string, most: number = 160): Markup => html`<code>${clip(text, most)}</code>`;
export const small = (text: Content): Markup => html`<small>${text}</small>`;
export const none = (text: Content): Markup => html`<p class="none">${text}</p>`;
export const note = (text: Content): Markup => html`<p class="note">${text}</p>`;
export const badge = (tone: string, text: string): Markup => html`<span class="badge ${tone}">${text}</span>`;

export function card(title: string, ...body: Content[]): Markup {
  return html`<div class="card"><h3>${title}</h3>${body}</div>`;
}

export interface Bar {
  label: Content;
  value: number;
  tone: Lane;
}

export function bars(rows: readonly Bar[], format: (value: number) => string = grouped): Markup {
  const most = Math.max(1, ...rows.map(({ value }) => value));
  return html`<ul class="bars">${rows.map(({ label, value, tone }) => {
    const width = value > 0 ? Math.max(0.8, tenth((100 * value) / most)) : 0;
    return html`<li><span>${label}</span><svg class="${tone}" aria-hidden="true"><rect width="${width}%" height="100%" rx="3"/></svg><b>${format(value)}</b></li>`;
  })}</ul>`;
}

/** A heading that starts with `#` marks a numeric column. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const align = (at: number): Content => headings[at]?.startsWith('#') && html` class="figure"`;
  const head = headings.map((text, at) => html`<th scope="col"${align(at)}>${text.replace('#', '')}</th>`);
  const body = rows.map(
    (row) =>
      html`<tr>${row.map((cell, at) => html`<td${align(at)}>${typeof cell === 'number' ? grouped(cell) : cell}</td>`)}</tr>`,
  );
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

/** Cuts lists, and remembers each cut for the foot of the page. */
export class Cuts {
  readonly notes: string[] = [];

  /** Draws the first `most` rows, and says so if there are more. */
  list<Row>(rows: readonly Row[], most: number, nouns: string, draw: (shown: Row[]) => Markup): Markup {
    if (rows.length <= most) return draw([...rows]);
    const counts = `${grouped(most)} of ${grouped(rows.length)} ${nouns}`;
    this.notes.push(`The page lists ${counts}.`);
    return html`${draw(rows.slice(0, most))}${note(`Showing ${counts}.`)}`;
  }
}
