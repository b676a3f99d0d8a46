import { oneLine } from '../../../platform/text.js';

/** HTML that is safe as it stands. Anything else that goes into `html` is escaped, so escaping cannot be forgotten. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return oneLine(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template tag that escapes values and drops indentation. Attributes must be quoted. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, at) => part.replace(/\n\s*/g, '\n') + sourceOf(values[at])).join(''));
}

/** Shows a line that `prose` and `code` wrote: its code spans as code, and all the rest as text. */
export function fromMarkdown(line: string): Markup {
  const tokens = line.matchAll(/\\(.)|&#(\d{2});|(`+)(.+?)(?<!`)\3(?!`)|./gsu);
  return html`${[...tokens].map(([whole, escaped, entity, , span]) => {
    if (span !== undefined) return html`<code>${span.trim().replaceAll('\u200b', '')}</code>`;
    return entity ? String.fromCharCode(Number(entity)) : (escaped ?? whole);
  })}`;
}
