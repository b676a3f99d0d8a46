import { grouped, plural } from '../../../platform/text.js';
import type { Stats } from '../../queries/stats.js';
import type { Report } from '../gather.js';
import { html, type Markup } from './markup.js';
import { badge, bars, card, none, note, percent, short, table } from './parts.js';

function funnel({
  made,
  accepted,
  automatic,
  rejected,
  ignored,
  delegated,
  finished,
  byPattern,
}: Stats['suggestions']): Markup {
  if (made === 0)
    return none(
      'No suggestion is on record. For imported sessions, "orch backtest" says what would have been suggested.',
    );
  const stages = { Suggested: made, Agreed: accepted + automatic, Delegated: delegated, Finished: finished };
  const patterns = Object.entries(byPattern)
    .filter(([, one]) => one.made > 0)
    .map(([pattern, one]) => [pattern, one.made, one.delegated, percent(one.acceptanceRate)]);
  return html`${bars(Object.entries(stages).map(([label, value]) => ({ label, value, tone: 'suggestion' })))}
    ${note(`${grouped(accepted)} accepted, ${grouped(automatic)} under a stored Always, ${grouped(rejected)} declined, ${grouped(ignored)} ignored.`)}
    ${table(['Pattern', '#Made', '#Delegated', '#Yes rate'], patterns)}`;
}

function subagents({ count, calls, readChars, returnedChars, reports, unobserved }: Stats['subagents']): Markup {
  if (count + calls + reports === 0) return none('No subagent is on record.');
  const rows = Object.entries({
    ...(calls > 0 && { 'Characters read': readChars }),
    'Characters returned': returnedChars,
  });
  const unknown =
    unobserved > 0 &&
    ` What was read for ${plural(unobserved, 'report')} is not known, since no call behind ${unobserved === 1 ? 'it' : 'them'} is on record.`;
  return html`${bars(rows.map(([label, value]) => ({ label, value, tone: 'subagent' })))}
    ${note([`${plural(count, 'subagent')}, with ${plural(calls, 'call')} and ${plural(reports, 'report')}.`, unknown])}`;
}

function estimate({ low, high }: Stats['estimates']['keptFreeTokens']): Markup | false {
  return (
    high > 0 &&
    html`<div class="estimate">${badge('refusal', 'Estimate')} <b>${short(low)} to ${short(high)} tokens</b> of main context kept free
      ${note('Not observed: the sum of the ranges predicted for the suggestions that were delegated. It is no saving, since subagents use tokens too.')}</div>`
  );
}

export function delegationSection({ stats }: Report): Markup {
  return html`<div class="pair">${card('From suggestion to result', funnel(stats.suggestions))}
    ${card('What subagents read and returned', subagents(stats.subagents), estimate(stats.estimates.keptFreeTokens))}</div>`;
}
