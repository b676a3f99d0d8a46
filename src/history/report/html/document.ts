import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI_PATH } from '../../../hosts/install/package-files.js';
import { stringsOf } from '../../../platform/json.js';
import { sumOf } from '../../../platform/lists.js';
import { grouped, plural } from '../../../platform/text.js';
import type { Report } from '../gather.js';
import { contextSection } from './context.js';
import { delegationSection } from './delegation.js';
import { checksSection, lessonsSection } from './learned.js';
import { html, Markup } from './markup.js';
import { Cuts, note, percent, short } from './parts.js';
import { decisionsSection, intentsSection, rulesSection } from './review.js';
import { sessionsSection } from './sessions.js';

/** The built script and style of `../page/`. */
export interface Assets {
  script: string;
  style: string;
}

export function builtAssets(): Assets {
  const read = (extension: string): string => readFileSync(join(dirname(CLI_PATH), `report-page.${extension}`), 'utf8');
  return { script: read('js'), style: read('css') };
}

type Section = [title: string, lead: string, draw: (report: Report, cuts: Cuts) => Markup];

const SECTIONS: readonly Section[] = [
  ['Sessions', 'What each agent did, call by call.', sessionsSection],
  [
    'Context',
    "Characters that tool calls put into the main agent's context. Prompts and replies are not recorded.",
    contextSection,
  ],
  ['Delegation', 'Work that was handed to subagents.', delegationSection],
  ['Intents', 'What the work was for, and whether it stayed in scope.', intentsSection],
  ['Rules', 'What agents were stopped from doing, or warned of.', rulesSection],
  ['Checks', 'Tests, linters, type checks and builds, judged as "orch lessons" judges them.', checksSection],
  ['Decisions', 'Lessons, preferences and purges that were recorded.', decisionsSection],
  ['Lessons', 'What the next agent is told, in that order, whatever the filters of this report.', lessonsSection],
];

function tiles({ stats, files }: Report): Markup {
  const [passed, failed] = [sumOf(stats.checks, (row) => row.passed), sumOf(stats.checks, (row) => row.failed)];
  const { made, delegated } = stats.suggestions;
  const all = [
    ['Sessions', grouped(stats.sessions), plural(stats.subagents.count, 'subagent')],
    ['Tool calls', grouped(stats.calls), `${plural(files.length, 'file')} changed`],
    ['Main context', short(sumOf(stats.context, (row) => row.inputChars + row.resultChars)), 'characters in all'],
    ['Suggestions', grouped(made), `${grouped(delegated)} delegated`],
    ['Refusals', grouped(sumOf(stats.refusals, (row) => row.count)), 'warnings included'],
    [
      'Checks passed',
      percent(passed + failed > 0 ? passed / (passed + failed) : null),
      `${grouped(passed)} of ${plural(passed + failed, 'clear run')}`,
    ],
  ];
  return html`<dl class="tiles">${all.map(([label, value, detail]) => html`<div><dt>${label}</dt><dd>${value}<small>${detail}</small></dd></div>`)}</dl>`;
}

function welcome({ selection }: Report): Markup {
  if (selection.length > 0)
    return html`<div class="card welcome"><h2>No session matches</h2><p>Widen the filters. A git range holds only the events that its commits add to <code>.orchestration</code>.</p></div>`;
  return html`<div class="card welcome"><h2>No session is on record yet</h2>
    <p>Work with your agent in this repository and run <code>orch report</code> again, to see a timeline of each session, where its context went, and what was delegated and checked.</p>
    <ul class="rows"><li><code>orch import</code><small>reads the past sessions of this project</small></li><li><code>orch demo --keep</code><small>plays scripted sessions in a scratch repository</small></li></ul></div>`;
}

/** Only the page's own script and style run, and nothing can be fetched. */
function policy({ script, style }: Assets): string {
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; base-uri 'none'; form-action 'none'`;
}

/** The whole page. The same ledger gives the same bytes. */
export function renderHtml(report: Report, assets: Assets): string {
  const { project, stats, selection, intents, decisions, lessons } = report;
  const idle = stats.sessions === 0;
  const evenIdle = stringsOf(
    intents.length > 0 && 'Intents',
    decisions.length > 0 && 'Decisions',
    lessons.body.length + lessons.guardrails.length + lessons.pending > 0 && 'Lessons',
  );
  const sections = SECTIONS.filter(([title]) => !idle || evenIdle.includes(title));
  const cuts = new Cuts();
  const body = sections.map(
    ([title, lead, draw]) =>
      html`<section id="${title.toLowerCase()}"><header><h2>${title}</h2><p>${lead}</p></header>${draw(report, cuts)}</section>`,
  );
  const leftOut = [...cuts.notes, ...report.leftOut];
  const days = [...new Set(stringsOf(stats.from?.slice(0, 10), stats.to?.slice(0, 10)))].join(' to ');
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy(assets))}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${project} · orch report</title><style>${new Markup(assets.style)}</style></head>
    <body><header class="top"><div><span class="brand">orch report</span>
    <nav aria-label="Sections">${sections.map(([title]) => html`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
    <select id="theme" autocomplete="off" aria-label="Theme" hidden data-scripted><option value="">Auto theme</option><option value="light">Light</option><option value="dark">Dark</option></select></div></header>
    <main><h1>${project}</h1>
    <p class="lead">${stringsOf(days, plural(stats.events, 'event'), ...selection).join(' · ')}${!idle && '. Every figure is observed, unless it is marked as an estimate.'}</p>
    ${idle ? welcome(report) : tiles(report)}${body}
    ${
      leftOut.length > 0 &&
      html`<section id="left-out"><header><h2>Left out</h2><p>To keep this page small.</p></header><div class="card"><ul class="rows">${leftOut.map((line) => html`<li>${line}</li>`)}</ul>
      ${note('Narrow the report with --since, --until, --session or a git range. --json has longer lists, and "orch log" has every event.')}</div></section>`
    }</main>
    <footer>Made by orch from the ledger in <code>.orchestration</code>. Times are UTC. This page fetches nothing.</footer>
    <script>${new Markup(assets.script)}</script></body></html>
    `.source;
}
