/** A pull request's summary. Lists and no tables, because a `|` ends a cell even inside a code span. */
import { stringsOf } from '../../platform/json.js';
import { code, prose } from '../../platform/markdown.js';
import { clip, grouped, listed, plural } from '../../platform/text.js';
import type { Report } from './gather.js';
import { type CheckRow, type FileRow, type IntentRow, strayWording } from './work.js';

/** Six sections of this size fit the 65,536 characters of a pull request's description. */
const MOST_SECTION_CHARS = 10_000;
const MOST_LINES = 40;

const quoted = (text: string): string => code(clip(text, 200));

function section<Row>(title: string, rows: readonly Row[], lineOf: (row: Row) => string, none: string): string {
  let room = MOST_SECTION_CHARS;
  const lines: string[] = [];
  for (const row of rows.slice(0, MOST_LINES)) {
    const line = `- ${lineOf(row)}`;
    room -= line.length;
    if (room < 0) break;
    lines.push(line);
  }
  if (lines.length < rows.length) lines.push(`- and ${grouped(rows.length - lines.length)} more (\`--json\` has them)`);
  return `### ${title}\n\n${lines.join('\n') || none}`;
}

function intentLine({ id, name, status, scope, edits, files }: IntentRow): string {
  const title = stringsOf(quoted(id), name && name !== id && prose(clip(name, 200))).join(' ');
  const owned = scope.length > 0 ? `; scope ${listed(scope.map(quoted), 5)}` : '';
  return `${title} (${status?.replace('_', ' ') ?? 'no longer declared'}): ${plural(edits, 'edit')} in ${plural(files, 'file')}${owned}`;
}

function fileLine({ path, edits, intents }: FileRow): string {
  const under = intents.length > 0 ? ` under ${listed(intents.map(quoted), 3)}` : '';
  return `${quoted(path)}: ${edits > 0 ? plural(edits, 'edit') : 'no agent edit on record'}${under}`;
}

const ruleLine = ({ id, hits }: Report['stats']['rules'][number]): string =>
  `${quoted(id)} fired ${plural(hits, 'time')}`;

function checkLine({ command, latest, passed, failed, unknown, failing, editedSince }: CheckRow): string {
  const runs = stringsOf(
    passed > 0 && `${grouped(passed)} passed`,
    failed > 0 && `${grouped(failed)} failed`,
    unknown > 0 && `${grouped(unknown)} unclear`,
  );
  const outcome = { passed: 'passed', failed: '**failed**', unknown: 'gave no clear outcome' }[latest];
  return stringsOf(
    `${quoted(command)} last ${outcome} (runs: ${runs.join(', ')})`,
    latest === 'failed' && failing.length > 0 && `failing: ${failing.map(quoted).join(', ')}`,
    editedSince && '**files were edited afterwards**',
  ).join('; ');
}

export function renderMarkdown({
  stats,
  selection,
  intents,
  files,
  outOfScope,
  checks,
  decisions,
  leftOut,
}: Report): string {
  const among = selection.length > 0 ? ` for ${selection.map(quoted).join(', ')}` : '';
  const used = intents.filter((intent) => intent.used);
  const parts = stringsOf(
    '## Agent activity',
    stats.events === 0
      ? `The ledger has no events${among}. A range holds only the events that its commits add to \`.orchestration\`.`
      : `The ledger records ${plural(stats.calls, 'tool call')} in ${plural(stats.sessions, 'session')}${among}.`,
    decisions.length > 0 && section('Decisions', decisions, ({ text }) => text, ''),
    section('Intents', used, intentLine, 'None was selected.'),
    section('Files', files, fileLine, 'No change is on record.'),
    section(
      'Out of scope',
      outOfScope,
      (stray) => `${quoted(stray.path)}: ${strayWording(stray, quoted)}`,
      used.length > 0 ? 'Nothing.' : 'No intent was selected, so there is no scope to compare with.',
    ),
    stats.rules.length > 0 && section('Rules', stats.rules, ruleLine, ''),
    section('Checks', checks, checkLine, 'No test, lint, type check or build is on record.'),
    ...leftOut,
  );
  return `${parts.join('\n\n')}\n`;
}
