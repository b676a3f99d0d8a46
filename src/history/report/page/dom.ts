/** The part of the DOM that the page uses. Declared here, since `lib: dom` would give all of Node's code its globals. */
export interface PageElement {
  hidden: boolean;
  open: boolean;
  value: string;
  className: string;
  readonly dataset: Record<string, string | undefined>;
  textContent: string;
  append(...children: Child[]): void;
  replaceChildren(...children: Child[]): void;
  focus(): void;
  querySelector(selector: string): PageElement | null;
  querySelectorAll(selector: string): Iterable<PageElement>;
  addEventListener(type: 'click' | 'input' | 'toggle', listener: () => void): void;
}

/** A string becomes text, never markup. */
export type Child = PageElement | string;

declare const document: Pick<PageElement, 'querySelectorAll'> & { createElement(tag: string): PageElement };

export function all(selector: string, within: Pick<PageElement, 'querySelectorAll'> = document): PageElement[] {
  return [...within.querySelectorAll(selector)];
}

export function one(selector: string): PageElement {
  const [found] = all(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function element(tag: string, ...children: Child[]): PageElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
