/** The Checks and Lessons sections. */
import type { Guardrail } from '../../../features/lessons/guardrail.js';
import { stringsOf } from '../../../platform/json.js';
import { clip, grouped, listed, plural, splitLines } from '../../../platform/text.js';
import type { Report } from '../gather.js';
import type { CheckStatus } from '../learned.js';
import { type Content, fromMarkdown, html, type Markup } from './markup.js';
import { badge, type Cuts, card, code, minute, none, note, small, table } from './parts.js';

const MOST_USUAL = 40;
/** With the other bounded lists, these keep the page under 5 MB. */
const MOST_FAILING_BYTES = 500_000;
const MOST_BODY_CHARS = 20_000;

function failureNote({ branch, since, failed = 0, failing }: CheckStatus['failures'][number]): Markup {
  const unnamed = failed - failing.length;
  const more = unnamed > 0 && (failing.length > 0 ? `and ${grouped(unnamed)} more` : `${grouped(failed)} failing`);
  return html`<small>Failing since ${minute(since)}${branch && html` on ${code(branch)}`}</small>
    <ul class="tests">${failing.map((name) => html`<li>${code(name)}</li>`)}${more && html`<li>${more}</li>`}</ul>`;
}

function stateOf({ failures, latest }: CheckStatus): Markup {
  if (failures.length > 0) return badge('failed', 'failing');
  if (latest === 'failed') return badge('other', 'its last failure no longer stands');
  return badge(latest, latest === 'passed' ? 'passed' : 'unclear');
}

function checkCell(check: CheckStatus): Markup {
  const { command, at, editedSince, flaky, failures } = check;
  return html`${code(command)} ${stateOf(check)} ${flaky && badge('refusal', 'flaky')} ${editedSince && badge('other', 'edits since')}
    ${small(`Last run ${minute(at)}`)}${failures.map(failureNote)}`;
}

export function checksSection({ checkStatus, stats }: Report, cuts: Cuts): Markup {
  if (stats.checks.length === 0)
    return html`<div class="card">${none('No test, lint, type check or build is on record.')}</div>`;
  const counts = new Map(stats.checks.map((row) => [row.command, row]));
  const cells = (check: CheckStatus): Content[] => {
    const { passed = 0, failed = 0, unknown = 0 } = counts.get(check.command) ?? {};
    return [checkCell(check), passed, failed, unknown];
  };
  const draw = (rows: CheckStatus[]): Markup => table(['Command', '#Passed', '#Failed', '#Unclear'], rows.map(cells));
  const failing = checkStatus.filter(({ failures }) => failures.length > 0);
  const usual = checkStatus.slice(failing.length);
  let room = MOST_FAILING_BYTES;
  const fitting = failing.filter((check) => {
    room -= Buffer.byteLength(draw([check]).source);
    return room >= 0;
  });
  const others = stats.checks.length - checkStatus.length;
  return html`${card('Failing now', failing.length > 0 ? cuts.list(failing, fitting.length, 'failing checks', draw) : none('No failure stands.'))}
    ${card(
      failing.length > 0 ? 'The other usual checks' : 'How this project is checked',
      usual.length > 0 ? cuts.list(usual, MOST_USUAL, 'usual checks', draw) : none('None so far.'),
      others > 0 &&
        note(
          `Not listed: ${plural(others, 'one-off, partial or older command')} with no failure that stands. "orch stats --json" has them.`,
        ),
    )}`;
}

const provenance = ({ id, count }: Guardrail): string =>
  `${id} · seen ${count === 1 ? 'once' : `${grouped(count)} times`}`;

/** The text that an agent is given, line by line. Only its headings and code spans become markup. */
function told(body: string, guardrails: readonly Guardrail[]): Markup[] {
  const byText = new Map(guardrails.map((guardrail) => [guardrail.text, guardrail]));
  return body.split(/^## /m).flatMap((part, at) => {
    const lines = splitLines(part).filter((line) => line.trim() !== '');
    const heading = at > 0 && html`<h3>${lines.shift()}</h3>`;
    const items = lines.map((line) => {
      const text = line.replace(/^- /, '');
      const guardrail = byText.get(text);
      return html`<li>${fromMarkdown(text)}${guardrail && small(provenance(guardrail))}</li>`;
    });
    return heading || items.length > 0 ? html`${heading}<ul class="rows">${items}</ul>` : [];
  });
}

export function lessonsSection({ lessons: { body, guardrails, pending } }: Report, cuts: Cuts): Markup {
  const byPath = guardrails.filter(({ paths }) => paths?.length);
  const item = (lesson: Guardrail): Markup =>
    html`<li>${fromMarkdown(clip(lesson.text, 2000))}${small(html`${code(listed(lesson.paths ?? [], 8), 400)} · ${provenance(lesson)}`)}</li>`;
  const later = cuts.list(byPath, 40, 'lessons with paths', (rows) => html`<ul class="rows">${rows.map(item)}</ul>`);
  cuts.notes.push(
    ...stringsOf(body.length > MOST_BODY_CHARS && 'The notes are cut short; "orch lessons" has them whole.'),
  );
  return html`<div class="card">${told(clip(body, MOST_BODY_CHARS), guardrails)}
    ${byPath.length > 0 && html`<h3>Told when an agent first touches a path</h3>${later}`}
    ${!body && byPath.length === 0 && none('No lesson yet. They come from mistakes that recur, and from "orch lessons add".')}
    ${pending > 0 && note(`${plural(pending, 'lesson')} not yet accepted: see "orch lessons".`)}</div>`;
}
