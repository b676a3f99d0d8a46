/** Runs in the browser. The page reads well without it; it adds the controls, and never parses text as markup. */
import './style.css';
import { FIRST_PAGE, type SearchData } from './contract.js';
import { all, one, type PageElement } from './dom.js';
import { wrapPaths } from './paths.js';
import { describe, search } from './search.js';
import { remember, remembered } from './view.js';

const NEXT_PAGE = 50;

function wireTheme(): void {
  const theme = one('#theme');
  const apply = (): void => {
    one('html').dataset.theme = theme.value;
    remember({ theme: theme.value });
  };
  theme.value = remembered.theme ?? '';
  theme.addEventListener('input', apply);
  apply();
}

function wireSessions(sessions: readonly PageElement[]): void {
  const [find, order, expand, more] = [one('#find'), one('#order'), one('#expand'), one('#more')];
  const list = one('#timelines');
  const data: SearchData = JSON.parse(one('#search-data').dataset.json ?? '');
  const idOf = ({ dataset }: PageElement): string => dataset.id ?? '';
  let limit = remembered.limit ?? FIRST_PAGE;
  let shown: PageElement[] = [];

  const allOpen = (): boolean => shown.length > 0 && shown.every(({ open }) => open);
  const settle = (): void => {
    expand.textContent = allOpen() ? 'Collapse all' : 'Expand all';
    remember({ find: find.value, order: order.value, limit, open: sessions.filter(({ open }) => open).map(idOf) });
  };
  const show = (most: number): void => {
    const matches = new Map(search(data, find.value).map((found, at) => [sessions[at], found]));
    const size = ({ dataset }: PageElement): number => Number(dataset[order.value] ?? 0);
    const matching = sessions.filter((session) => matches.get(session));
    limit = most;
    shown = matching.sort((a, b) => size(b) - size(a)).slice(0, limit);
    for (const session of sessions) session.hidden = !shown.includes(session);
    for (const session of shown) {
      wrapPaths(session);
      session.querySelector('.matches')?.replaceChildren(...describe(matches.get(session) ?? []));
    }
    list.append(...shown);
    list.dataset.order = order.value;
    one('#shown').textContent =
      shown.length > 0 ? `Showing ${shown.length} of ${matching.length}` : 'No session matches';
    more.hidden = shown.length === matching.length;
    settle();
  };

  find.value = remembered.find ?? '';
  order.value = remembered.order ?? '';
  for (const session of sessions) {
    session.open = remembered.open?.includes(idOf(session)) ?? session.open;
    session.addEventListener('toggle', settle);
  }
  for (const control of [find, order]) control.addEventListener('input', () => show(FIRST_PAGE));
  more.addEventListener('click', () => {
    const next = shown.length;
    show(limit + NEXT_PAGE);
    shown[next]?.querySelector('summary')?.focus();
  });
  expand.addEventListener('click', () => {
    const open = !allOpen();
    for (const session of shown) session.open = open;
    settle();
  });
  show(limit);
}

for (const control of all('[data-scripted]')) control.hidden = false;
for (const section of all('section:not(#sessions)')) wrapPaths(section);
wireTheme();
if (all('#timelines').length > 0) wireSessions(all('.session'));
