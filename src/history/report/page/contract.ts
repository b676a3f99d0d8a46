/** What the page's markup and its script agree on. */

/** Sessions that are shown before "Show more". */
export const FIRST_PAGE = 10;

/** What sessions can be found by. Each text is held once, however many sessions have it. */
export interface SearchData {
  texts: string[];
  /** In the page's order: each kind of term, with the places of its terms in `texts`. */
  sessions: Record<string, number[]>[];
}
