/** Runs in the browser. The page reads well without it; it adds the controls, and never writes markup. */
import './style.css';
import { all, one, type PageElement } from './dom.js';

const FIRST_PAGE = 10;
const NEXT_PAGE = 50;

function wireTheme(): void {
  const theme = one('#theme');
  const apply = (): void => {
    one('html').dataset.theme = theme.value;
  };
  theme.addEventListener('input', apply);
  apply();
}

function wireSessions(sessions: readonly PageElement[]): void {
  const [find, order, expand, more] = [one('#find'), one('#order'), one('#expand'), one('#more')];
  const texts = new Map(sessions.map((session) => [session, session.textContent.toLowerCase()]));
  let limit = FIRST_PAGE;
  let shown: PageElement[] = [];

  const allOpen = (): boolean => shown.length > 0 && shown.every(({ open }) => open);
  const relabel = (): void => {
    expand.textContent = allOpen() ? 'Collapse all' : 'Expand all';
  };
  const show = (most: number): void => {
    const words = find.value.toLowerCase().split(/\s+/);
    const size = ({ dataset }: PageElement): number => Number(dataset[order.value] ?? 0);
    const matching = sessions.filter((session) => words.every((word) => texts.get(session)?.includes(word)));
    limit = most;
    shown = matching.sort((a, b) => size(b) - size(a)).slice(0, limit);
    for (const session of sessions) session.hidden = !shown.includes(session);
    one('#timelines').append(...shown);
    one('#shown').textContent =
      shown.length > 0 ? `Showing ${shown.length} of ${matching.length}` : 'No session matches';
    more.hidden = shown.length === matching.length;
    relabel();
  };

  for (const control of [find, order]) control.addEventListener('input', () => show(FIRST_PAGE));
  for (const session of sessions) session.addEventListener('toggle', relabel);
  more.addEventListener('click', () => {
    const next = shown.length;
    show(limit + NEXT_PAGE);
    shown[next]?.querySelector('summary')?.focus();
  });
  expand.addEventListener('click', () => {
    const open = !allOpen();
    for (const session of shown) session.open = open;
    relabel();
  });
  show(limit);
}

for (const control of all('[data-scripted]')) control.hidden = false;
wireTheme();
if (all('#timelines').length > 0) wireSessions(all('.session'));
