/** Works out whether an edit brings a text into a file. */
import { arrayOf, objectOf, parseOrUndefined, stringsOf } from '../platform/json.js';
import type { FileEdit } from './patch.js';

/** A regular expression, as data. */
export interface Pattern {
  source: string;
  flags: string;
}

/** One command of a stream editor. */
export interface Substitution {
  pattern: Pattern;
  /** In the syntax of `String.replace`. */
  to: string;
  /** The first and the last line that it applies to, from 1. The file's last line is -1. */
  lines: [number, number];
  /** It applies only to lines that match. */
  where?: Pattern;
  /** The whole file counts as one line. */
  whole: boolean;
}

/** What a call shows of the text that it writes. The fields apply in this order. */
export interface NewText extends Pick<FileEdit, 'content' | 'replacements' | 'cell'> {
  substitutions?: Substitution[];
}

/** A file while edits are applied to it. The parts that could not be placed in it are kept aside. */
interface Draft {
  text: string;
  added: string[];
  removed: string[];
}

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

function substituted(text: string, { pattern, to, lines: range, where, whole }: Substitution): string {
  const lines = whole ? [text] : text.replace(/\n$/, '').split('\n');
  const [first = 0, last = 0] = range.map((line) => (line < 0 ? lines.length : line));
  const from = new RegExp(pattern.source, pattern.flags);
  const selector = new RegExp(where?.source ?? '');
  const applies = (line: string, number: number): boolean => number >= first && number <= last && selector.test(line);
  return lines.map((line, at) => (applies(line, at + 1) ? line.replace(from, to) : line)).join('\n');
}

/** A cell without an id goes by `cell-` and its index. */
function cellSource(notebook: string, id: string): string | undefined {
  const cells = arrayOf(objectOf(parseOrUndefined(notebook)).cells).map(objectOf);
  const cell = cells.find((one) => one.id === id) ?? cells[Number(id.replace(/^cell-/, ''))];
  return cell && stringsOf(cell.source).join('');
}

function apply(draft: Draft, { content, replacements = [], cell, substitutions = [] }: NewText): void {
  if (content !== undefined) Object.assign(draft, { text: withLf(content), added: [], removed: [] });
  for (const replacement of replacements) {
    const [from, to] = [withLf(replacement.from), withLf(replacement.to)];
    if (from === '') draft.text += `\n${to}`;
    else if (draft.text.includes(from))
      draft.text = draft.text[replacement.all ? 'replaceAll' : 'replace'](from, () => to);
    else {
      // Many tools also take a part whose white space differs from the file's.
      draft.added.push(to);
      draft.removed.push(from);
    }
  }
  const replaced = cell?.id === undefined ? '' : cellSource(draft.text, cell.id);
  if (cell && replaced !== undefined) {
    draft.added.push(withLf(cell.source));
    draft.removed.push(withLf(replaced));
  }
  draft.text = substitutions.reduce(substituted, draft.text);
}

/** Whether any of `texts` occurs more often once `edits` are made to `before`. A substitution may take any time. */
export function bringsIn(texts: readonly string[], before: string, edits: readonly NewText[]): boolean {
  const old = withLf(before);
  const draft: Draft = { text: old, added: [], removed: [] };
  for (const edit of edits) apply(draft, edit);
  const [now, then] = [[draft.text, ...draft.added].join('\0'), [old, ...draft.removed].join('\0')];
  return texts.map(withLf).some((text) => now.split(text).length > then.split(text).length);
}
