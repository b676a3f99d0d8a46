/** The drawings and the steps of one session. */
import { grouped, plural } from '../../../platform/text.js';
import { type Lane, type Track, totalOf } from '../track.js';
import { html, type Markup } from './markup.js';
import { LANES, note, short, tenth } from './parts.js';

/** The least width, so that a short session is not stretched. */
const FEWEST_COLUMNS = 8;
export const ALL_LANES = Object.keys(LANES) as Lane[];
const MARKS: readonly Lane[] = ['suggestion', 'refusal', 'passed', 'failed', 'unknown'];
export const CALLS = ALL_LANES.filter((lane) => !MARKS.includes(lane));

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
export function strip(track: Track): Markup {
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

export function stepList({ steps, stepsLeftOut }: Track): Markup | false {
  const rows = steps.map(
    ({ at, call, tone, label, detail }) =>
      html`<li class="${tone}"><small>${at.slice(11, 19)} · ${call}</small><span>${label}</span><code>${detail}</code></li>`,
  );
  const cut = stepsLeftOut > 0 && `${plural(stepsLeftOut, 'routine or earlier step')} left out; "orch log" has all.`;
  if (steps.length === 0) return cut !== false && note(cut);
  return html`<details class="step-list"><summary class="steps">${plural(steps.length, stepsLeftOut > 0 ? 'notable step' : 'step')}, by time and call</summary><ol>${rows}</ol>${cut && note(cut)}</details>`;
}

export function lanes(track: Track): Markup {
  return html`<ul class="lanes">${contextRow(track)}${ALL_LANES.map((lane) => laneRow(track, lane))}</ul>`;
}
