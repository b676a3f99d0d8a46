/** The state of the controls. It is kept in the tab's history, so Back, Forward and reload return to it. */
export interface View {
  theme?: string;
  find?: string;
  order?: string;
  limit?: number;
  /** The ids of the open sessions. */
  open?: string[];
}

declare const history: { readonly state: View | null; replaceState(state: View, unused: string): void };
declare function addEventListener(type: 'popstate', listener: () => void): void;

const view: View = { ...history.state };

export const remembered: Readonly<View> = { ...view };

export function remember(change: View): void {
  Object.assign(view, change);
  // Browsers limit how often history may be written.
  if (JSON.stringify(view) !== JSON.stringify(history.state)) history.replaceState(view, '');
}

// A link to a section makes an entry of its own, and moving between those changes no control.
addEventListener('popstate', () => remember({}));
