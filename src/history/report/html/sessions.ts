import { shortPaths } from '../../../features/recording/title.js';
import { stringsOf } from '../../../platform/json.js';
import { sumOf, unique } from '../../../platform/lists.js';
import { clip, grouped, listed, plural } from '../../../platform/text.js';
import { type Fill, MOST_CHARS } from '../contents.js';
import type { Report, Session } from '../gather.js';
import { FIRST_PAGE } from '../page/contract.js';
import { MOST_STEPS, totalOf } from '../track.js';
import { html, type Markup } from './markup.js';
import { badge, type Cuts, code, LANES, minute, note, short, table, tenth } from './parts.js';
import { SearchIndex } from './search-index.js';
import { ALL_LANES, CALLS, lanes, stepList, strip } from './timeline.js';

/** With the bounded lists around them, this keeps the page under 5 MB. */
const MOST_BYTES = 3_400_000;
const MOST_FILLS = 10;

function span({ from, to }: Session): string {
  const seconds = Math.round((Date.parse(to) - Date.parse(from)) / 1000);
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${tenth(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** A line of a title: the first few of a list of `count`. */
function titleLine(label: string, shown: readonly Markup[], count: number): Markup | false {
  const items = shown.map((item, at) => html`${at > 0 && ', '}${item}`);
  return count > 0 && html`<span><em>${label}</em> ${items}${count > shown.length && ', …'}</span>`;
}

function fileLine(label: string, paths: readonly string[]): Markup | false {
  const shown = shortPaths(paths.slice(0, 3)).map((path) => code(path));
  return titleLine(label, shown, paths.length);
}

function who(one: Session): Markup {
  const { session, branch, intentTitle, commits, changed, fills, host } = one;
  const headline = stringsOf(branch, intentTitle && clip(intentTitle, 160)).join(' · ');
  const subjects = commits.slice(0, 2).map((subject) => html`<q>${subject}</q>`);
  const read = unique(fills.flatMap(({ files, readChars }) => (readChars > 0 ? files : [])));
  return html`<span class="who">${headline && html`<strong>${headline}</strong>`}
    ${titleLine('Committed', subjects, commits.length)}${fileLine('Changed', changed) || fileLine('Read', read)}
    <small>${stringsOf(minute(one.from), span(one), host).join(' · ')} · <b>${clip(session, 14)}</b></small></span>`;
}

function summary(one: Session): Markup {
  const [suggestions, refusals, failed] = [totalOf(one, 'suggestion'), totalOf(one, 'refusal'), totalOf(one, 'failed')];
  return html`<summary>${who(one)}<span class="shape">${strip(one)}<span class="tags">${[
    suggestions > 0 && badge('suggestion', `${grouped(suggestions)} suggested`),
    refusals > 0 && badge('refusal', plural(refusals, 'refusal')),
    failed > 0 && badge('failed', plural(failed, 'failed check')),
  ]}</span></span><span class="sizes"><span class="calls">${plural(one.calls, 'call')}</span>
    <span class="peak">${short(one.peakContext)} peak context</span></span><span class="matches"></span></summary>`;
}

function fillTable({ fills, unfiled }: Session): Markup | false {
  const size = ({ readChars, writtenChars }: Fill): number => readChars + writtenChars;
  const names = ({ files }: Fill): Markup =>
    html`${files.slice(0, 3).map((file, at) => html`${at > 0 && ', '}${code(file)}`)}${files.length > 3 && ` and ${files.length - 3} more`}`;
  const rows = fills.slice(0, MOST_FILLS).map((fill) => [names(fill), fill.readChars || '–', fill.writtenChars || '–']);
  const [inRest, inOthers] = [sumOf(fills.slice(MOST_FILLS), size), sumOf(unfiled, ({ chars }) => chars)];
  const tools = unfiled.map(({ tool, chars }) => `${tool} ${short(chars)}`);
  const shares = stringsOf(
    inRest > 0 && `Smaller files took ${plural(inRest, 'character')}.`,
    inOthers > 0 && `All else took ${plural(inOthers, 'character')}, by tool: ${listed(tools, 3)}.`,
  );
  if (rows.length + shares.length === 0) return false;
  return html`<div class="fills">${rows.length > 0 && table(['Files that filled its context, in characters', '#Read', '#Written'], rows)}
    ${note(shares.join(' '))}</div>`;
}

function facts({ session, model, calls, callsPerColumn, compactions, partial }: Session): Markup {
  return note(
    stringsOf(
      session.length > 14 && `Session ${session}`,
      model,
      calls > 0 && `left to right, ${callsPerColumn === 1 ? 'one call' : `${grouped(callsPerColumn)} calls`} a column`,
      compactions > 0 && plural(compactions, 'compaction'),
      partial && 'its earlier part is left out',
    ).join(' · '),
  );
}

/** Without `whole`, it has no lanes and no steps. */
function row(one: Session, whole: boolean, open: boolean): Markup {
  const trouble = totalOf(one, 'refusal') + totalOf(one, 'failed');
  const body = whole
    ? [lanes(one), facts(one), fillTable(one), stepList(one)]
    : [fillTable(one), note(`Its timeline is left out: see "orch report --session ${one.session}".`)];
  return html`<details class="session"${open && html` open`} data-id="${one.session}" data-calls="${one.calls}" data-context="${one.peakContext}" data-trouble="${trouble}">${summary(one)}${body}</details>`;
}

const bytesOf = ({ source }: Markup): number => Buffer.byteLength(source);

/** Being found comes first: every session that fits gets a row and its terms, and then the latest get timelines. */
function fit(sessions: readonly Session[], index: SearchIndex): { rows: Markup[]; whole: number } {
  const variety = (one: Session): number => ALL_LANES.filter((lane) => totalOf(one, lane) > 0).length;
  // One starts open: of the latest few, the one with most to show.
  const [first] = sessions.slice(0, 4).sort((a, b) => variety(b) - variety(a));
  const rows: Markup[] = [];
  let room = MOST_BYTES;
  let whole = 0;
  for (const [at, one] of sessions.entries()) {
    const markup = row(one, at < FIRST_PAGE, one === first);
    const bytes = index.add(one, room - bytesOf(markup));
    if (bytes === undefined) break;
    room -= bytes + bytesOf(markup);
    rows.push(markup);
  }
  for (const [at, held] of rows.entries()) {
    const markup = at < FIRST_PAGE ? held : row(sessions[at] as Session, true, false);
    room -= bytesOf(markup) - bytesOf(held);
    if (room < 0) break;
    rows[whole++] = markup;
  }
  return { rows, whole };
}

/** The page restores these itself, since a browser would do it without telling the script. */
const CONTROLS = html`<div class="controls" hidden data-scripted>
  <input id="find" type="search" autocomplete="off" aria-label="Find sessions" placeholder="Find a file, branch, commit, intent, command or test">
  <select id="order" autocomplete="off" aria-label="Order of sessions"><option value="">Latest first</option><option value="calls">Most calls</option><option value="context">Largest context</option><option value="trouble">Most refusals and failures</option></select>
  <button id="expand" type="button">Expand all</button></div>`;

export function sessionsSection({ sessions, stats }: Report, cuts: Cuts): Markup {
  const index = new SearchIndex();
  const { rows, whole } = fit(sessions, index);
  const missing =
    rows.length < stats.sessions &&
    `The page lists and searches the latest ${grouped(rows.length)} of ${grouped(stats.sessions)} sessions. Totals count them all.`;
  const shortened = sessions.slice(0, whole).filter(({ stepsLeftOut }) => stepsLeftOut > 0).length;
  const overfull = sessions.slice(0, rows.length).filter(({ termsLeftOut }) => termsLeftOut).length;
  cuts.notes.push(
    ...stringsOf(
      missing,
      whole < rows.length && `Timelines are drawn for the latest ${grouped(whole)} sessions.`,
      shortened > 0 &&
        `In ${plural(shortened, 'long session')}, the list of steps leaves out routine calls and keeps the last ${MOST_STEPS} others.`,
      overfull > 0 &&
        `In ${plural(overfull, 'long session')}, search covers only the first ${grouped(MOST_CHARS)} characters of commands, or of another kind of term.`,
    ),
  );
  const key = CALLS.filter((lane) => sessions.some((one) => totalOf(one, lane) > 0));
  return html`${CONTROLS}<ul class="key">${key.map((lane) => html`<li class="${lane}">${LANES[lane]}</li>`)}</ul>
    <div id="timelines">${rows}</div>${index.markup()}
    <div class="controls" hidden data-scripted><p id="shown" class="note" role="status"></p><button id="more" type="button">Show more</button></div>
    ${missing && note(missing)}`;
}
