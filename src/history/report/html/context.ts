import { stringsOf } from '../../../platform/json.js';
import { clip, grouped, plural } from '../../../platform/text.js';
import type { Report, Session } from '../gather.js';
import { html, type Markup } from './markup.js';
import { bars, card, code, LANES, none, note, short, tenth } from './parts.js';

const MOST_CURVES = 12;
const MOST_FILES = 6;

/** The next round number whose half is whole too. */
function roundUp(value: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value)) - 1);
  return ([2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80].find((step) => step * unit >= value) ?? 100) * unit;
}

const nameOf = ({ session, branch, from }: Session): string =>
  `${clip(session, 14)} (${stringsOf(branch, from.slice(0, 10)).join(', ')})`;

function growth(sessions: readonly Session[]): Markup {
  const active = sessions.filter(({ calls, peakContext }) => calls > 0 && peakContext > 0);
  const shown = active.sort((a, b) => b.peakContext - a.peakContext).slice(0, MOST_CURVES);
  const [largest] = shown;
  if (!largest) return none('No tool call is on record.');
  const [wide, high] = [roundUp(Math.max(...shown.map(({ calls }) => calls))), roundUp(largest.peakContext)];
  const curves = shown.toReversed().map((track) => {
    const points = track.columns.map(({ context }, at) => {
      const call = Math.min((at + 1) * track.callsPerColumn, track.calls);
      return `${tenth((100 * call) / wide)} ${tenth(100 - (100 * context) / high)}`;
    });
    return html`<path class="${track === largest ? 'curve largest' : 'curve'}" d="M0 100L${points.join(' ')}"><title>${nameOf(track)}: ${short(track.peakContext)} characters</title></path>`;
  });
  const which = active.length > shown.length ? `, for the ${shown.length} largest of ${grouped(active.length)}` : '';
  const caption = `The bold one is ${nameOf(largest)}, which peaked at ${plural(largest.peakContext, 'character')}.`;
  return html`<div class="chart"><div class="y"><span>${short(high)}</span><span>${short(high / 2)}</span><span>0</span></div>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Context against calls. ${caption}"><path class="rule" d="M0 0H100M0 50H100M0 100H100"/>${curves}</svg>
    <div class="x"><span>0</span><span>${grouped(wide / 2)}</span><span>${grouped(wide)} calls</span></div></div>
    ${note(`A line a session${which}. ${caption} A drop is a compaction.`)}`;
}

export function contextSection({ stats, sessions }: Report): Markup {
  const kinds = stats.context.map(({ kind, inputChars, resultChars }) => ({
    label: LANES[kind],
    value: inputChars + resultChars,
    tone: kind,
  }));
  const files = stats.files.slice(0, MOST_FILES).map(({ file, resultChars }) => ({
    label: code(file),
    value: resultChars,
    tone: 'lookup' as const,
  }));
  return html`${card('Growth', growth(sessions))}<div class="pair">
    ${card('Where it went', kinds.length > 0 ? bars(kinds, short) : none('No call by a main agent is on record.'))}
    ${card('Most read files', files.length > 0 ? html`<div class="paths">${bars(files, short)}</div>` : none('No file was read.'))}</div>`;
}
