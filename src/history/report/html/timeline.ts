import { stringsOf } from '../../../platform/json.js';
import { clip, grouped, plural } from '../../../platform/text.js';
import type { Report } from '../gather.js';
import { type Lane, MOST_STEPS, type Track, totalOf } from '../track.js';
import { html, type Markup } from './markup.js';
import { badge, type Cuts, LANES, minute, note, short, tenth } from './parts.js';

/** With the bounded lists around them, this keeps the page under 5 MB. */
const MOST_TIMELINE_BYTES = 3_800_000;
/** The least width, so that a short session is not stretched. */
const FEWEST_COLUMNS = 8;
const ALL_LANES = Object.keys(LANES) as Lane[];
const MARKS: readonly Lane[] = ['suggestion', 'refusal', 'passed', 'failed', 'unknown'];
const CALLS = ALL_LANES.filter((lane) => !MARKS.includes(lane));

/** Each column is 10 wide, and the drawing 10 high. */
function drawing({ columns }: Track, kind: string, body: Markup | Markup[]): Markup {
  return html`<svg class="${kind}" viewBox="0 0 ${Math.max(columns.length, FEWEST_COLUMNS) * 10} 10" preserveAspectRatio="none" aria-hidden="true">${body}</svg>`;
}

function laneRow(track: Track, lane: Lane): Markup | false {
  const total = totalOf(track, lane);
  if (total === 0) return false;
  const isMark = MARKS.includes(lane);
  const shapes = track.columns.map(({ counts }, at) => {
    const count = counts[lane];
    if (!count) return '';
    if (isMark) return `M${at * 10 + 5} 5h.01`;
    const height = Math.max(2, Math.round((10 * count) / track.callsPerColumn));
    return `M${at * 10 + 0.5} 10v-${height}h9V10`;
  });
  const path = html`<path d="${shapes.join('')}"/>`;
  return html`<li><span>${LANES[lane]}</span>${drawing(track, `${lane}${isMark ? ' marks' : ''}`, path)}<b>${grouped(total)}</b></li>`;
}

function contextRow(track: Track): Markup | false {
  const { columns, peakContext } = track;
  if (peakContext === 0) return false;
  const points = columns.map(({ context }, at) => `${at * 10 + 10} ${tenth(10 - (9.6 * context) / peakContext)}`);
  const path = html`<path d="M0 10L${points.join(' ')}V10"/>`;
  return html`<li><span>Context and its peak</span>${drawing(track, 'area', path)}<b>${short(peakContext)}</b></li>`;
}

/** The commonest kind of call in each column. */
function strip(track: Track): Markup {
  const shapes = new Map<Lane, string>();
  track.columns.forEach(({ counts }, at) => {
    const lane = CALLS.reduce((best, one) => ((counts[one] ?? 0) > (counts[best] ?? 0) ? one : best));
    if (counts[lane]) shapes.set(lane, `${shapes.get(lane) ?? ''}M${at * 10} 0h9v10h-9`);
  });
  return drawing(
    track,
    'strip',
    [...shapes].map(([lane, d]) => html`<path class="${lane}" d="${d}"/>`),
  );
}

function stepList({ steps, stepsLeftOut }: Track): Markup | false {
  const rows = steps.map(
    ({ at, call, tone, label, detail }) =>
      html`<li class="${tone}"><small>${at.slice(11, 19)} · ${call}</small><span>${label}</span><code>${detail}</code></li>`,
  );
  const cut = stepsLeftOut > 0 && `${plural(stepsLeftOut, 'routine or earlier step')} left out; "orch log" has all.`;
  if (steps.length === 0) return cut !== false && note(cut);
  return html`<details class="step-list"><summary class="steps">${plural(steps.length, stepsLeftOut > 0 ? 'notable step' : 'step')}, by time and call</summary><ol>${rows}</ol>${cut && note(cut)}</details>`;
}

function span({ from, to }: Track): string {
  const seconds = Math.round((Date.parse(to) - Date.parse(from)) / 1000);
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${tenth(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

function timeline(track: Track, open: boolean): Markup {
  const { session, host, model, intent, calls, callsPerColumn, compactions } = track;
  const [suggestions, refusals, failed] = [
    totalOf(track, 'suggestion'),
    totalOf(track, 'refusal'),
    totalOf(track, 'failed'),
  ];
  const facts = stringsOf(
    session.length > 14 && `Session ${session}`,
    model,
    calls > 0 && `left to right, ${callsPerColumn === 1 ? 'one call' : `${grouped(callsPerColumn)} calls`} a column`,
    compactions > 0 && plural(compactions, 'compaction'),
    track.partial && 'its earlier part is left out',
  );
  return html`<details class="session"${open && html` open`} data-calls="${calls}" data-context="${track.peakContext}" data-trouble="${refusals + failed}">
    <summary><span class="who"><b>${clip(session, 14)}</b><small>${stringsOf(minute(track.from), span(track), host).join(' · ')}</small></span>${strip(track)}<span class="tags">${[
      intent && badge('other', clip(intent, 24)),
      suggestions > 0 && badge('suggestion', `${grouped(suggestions)} suggested`),
      refusals > 0 && badge('refusal', plural(refusals, 'refusal')),
      failed > 0 && badge('failed', plural(failed, 'failed check')),
    ]}</span><span class="calls">${plural(calls, 'call')}</span></summary>
    <ul class="lanes">${contextRow(track)}${ALL_LANES.map((lane) => laneRow(track, lane))}</ul>
    ${note(facts.join(' · '))}${stepList(track)}</details>`;
}

const CONTROLS = html`<div class="controls" hidden data-scripted>
  <input id="find" type="search" aria-label="Find sessions" placeholder="Find a session, intent, file or command">
  <select id="order" aria-label="Order of sessions"><option value="">Latest first</option><option value="calls">Most calls</option><option value="context">Largest context</option><option value="trouble">Most refusals and failures</option></select>
  <button id="expand" type="button">Expand all</button></div>`;

export function sessionsSection({ sessions, stats }: Report, cuts: Cuts): Markup {
  const drawn: Markup[] = [];
  const variety = (track: Track): number => ALL_LANES.filter((lane) => totalOf(track, lane) > 0).length;
  // One timeline starts open: of the latest few, the one with most to show.
  const [first] = sessions.slice(0, 4).sort((a, b) => variety(b) - variety(a));
  let room = MOST_TIMELINE_BYTES;
  for (const track of sessions) {
    const markup = timeline(track, track === first);
    room -= Buffer.byteLength(markup.source);
    if (room < 0) break;
    drawn.push(markup);
  }
  const missing =
    drawn.length < stats.sessions &&
    `Timelines are drawn for the latest ${grouped(drawn.length)} of ${grouped(stats.sessions)} sessions. Totals count them all.`;
  const shortened = sessions.slice(0, drawn.length).filter(({ stepsLeftOut }) => stepsLeftOut > 0).length;
  cuts.notes.push(
    ...stringsOf(
      missing,
      shortened > 0 &&
        `In ${plural(shortened, 'long session')}, the list of steps leaves out routine calls and keeps the last ${MOST_STEPS} others.`,
    ),
  );
  const key = CALLS.filter((lane) => sessions.some((track) => totalOf(track, lane) > 0));
  return html`${CONTROLS}<ul class="key">${key.map((lane) => html`<li class="${lane}">${LANES[lane]}</li>`)}</ul>
    <div id="timelines">${drawn}</div>
    <div class="controls" hidden data-scripted><p id="shown" class="note" role="status"></p><button id="more" type="button">Show more</button></div>
    ${missing && note(missing)}`;
}
