/** The sections on intents, rules, checks, decisions and lessons. */
import type { ToolRefused } from '../../../events/types.js';
import { clip, listed } from '../../../platform/text.js';
import type { Report } from '../gather.js';
import { REASONS } from '../steps.js';
import { type IntentRow, strayWording } from '../work.js';
import { type Content, fromMarkdown, html, type Markup } from './markup.js';
import { badge, bars, type Cuts, card, code, minute, none, small, table } from './parts.js';

function intentCells({ id, name, status, scope, files, edits, refusals }: IntentRow): Content[] {
  const tone = status === 'done' ? 'passed' : status === 'in_progress' ? 'lookup' : 'other';
  const owned = status && small(scope.length > 0 ? code(listed(scope, 4)) : 'the whole repository');
  const state = badge(tone, status?.replace('_', ' ') ?? 'no longer declared');
  return [html`<b>${id}</b> ${name !== id && clip(name ?? '', 200)} ${state}${owned}`, files, edits, refusals];
}

export function intentsSection({ intents, files, outOfScope, stats }: Report, cuts: Cuts): Markup {
  const declared = cuts.list(intents, 50, 'intents', (rows) =>
    table(['Intent and scope', '#Files', '#Edits', '#Refusals'], rows.map(intentCells)),
  );
  const changed = cuts.list(files, 10, 'changed files', (rows) =>
    table(
      ['File', '#Edits'],
      rows.map((row) => [[code(row.path), row.intents.length > 0 && small(listed(row.intents, 3))], row.edits]),
    ),
  );
  const strays = cuts.list(
    outOfScope,
    25,
    'files out of scope',
    (rows) =>
      html`<ul class="rows">${rows.map((row) => html`<li>${code(row.path)}${small(strayWording(row))}</li>`)}</ul>`,
  );
  const refusals = stats.refusals.map(({ reason, count }) => ({
    label: REASONS[reason as ToolRefused['reason']],
    value: count,
    tone: 'refusal' as const,
  }));
  return html`<div class="card">${intents.length > 0 ? declared : none('No intent is declared, so no edit is gated. "orch intent add" declares one.')}</div>
    <div class="pair">${card('Most changed files', files.length > 0 ? changed : none('No change is on record.'))}
    ${card('Out of scope', outOfScope.length > 0 ? strays : none('Nothing is on record.'), refusals.length > 0 && html`<h3>Refusals and warnings</h3>${bars(refusals)}`)}</div>`;
}

export function rulesSection({ stats }: Report, cuts: Cuts): Markup {
  const list = cuts.list(stats.rules, 25, 'rules', (rows) =>
    table(
      ['Rule', '#Fired'],
      rows.map(({ id, hits }) => [code(id), hits]),
    ),
  );
  return html`<div class="card">${stats.rules.length > 0 ? list : none('No rule has fired. "orch rules" lists them.')}</div>`;
}

export function decisionsSection({ decisions }: Report, cuts: Cuts): Markup {
  const list = cuts.list(
    decisions,
    40,
    'decisions',
    (rows) =>
      html`<ul class="rows">${rows.map(({ at, text }) => html`<li>${fromMarkdown(text)}${small(minute(at))}</li>`)}</ul>`,
  );
  return html`<div class="card">${decisions.length > 0 ? list : none('No decision is on record.')}</div>`;
}
