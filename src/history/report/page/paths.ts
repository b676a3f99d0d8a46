/** Makes paths wrap at their slashes. */
import { all, type Child, element, type PageElement } from './dom.js';

/** A name that moves to a phone's next line whole. If it is wider than a line, it wraps at its own punctuation. */
function name(text: string, draw: (piece: string) => Child[]): PageElement {
  const made = element('span', ...text.split(/(?<=_)|(?=\.)/).flatMap((piece) => [...draw(piece), element('wbr')]));
  made.className = 'name';
  return made;
}

/** `draw` is given all of `text`, a piece at a time and in order. */
export function wrappable(text: string, draw: (piece: string) => Child[] = (piece) => [piece]): Child[] {
  return text
    .split(/(\s+)|(?<=\/)/)
    .flatMap((part = '') => (part.trim() ? [name(part, draw), element('wbr')] : draw(part)));
}

export function wrapPaths(within: PageElement): void {
  for (const text of all(':is(code, strong):not(:has(*))', within))
    if (/\w[/-]/.test(text.textContent)) text.replaceChildren(...wrappable(text.textContent));
}
