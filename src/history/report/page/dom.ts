/** The part of the DOM that the page uses. Declared here, since `lib: dom` would give all of Node's code its globals. */
export interface PageElement {
  hidden: boolean;
  open: boolean;
  value: string;
  readonly dataset: Record<string, string | undefined>;
  textContent: string;
  append(...children: PageElement[]): void;
  focus(): void;
  querySelector(selector: string): PageElement | null;
  addEventListener(type: 'click' | 'input' | 'toggle', listener: () => void): void;
}

declare const document: { querySelectorAll(selector: string): Iterable<PageElement> };

export function all(selector: string): PageElement[] {
  return [...document.querySelectorAll(selector)];
}

export function one(selector: string): PageElement {
  const [found] = all(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}
