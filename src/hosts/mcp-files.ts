/** The file tools of MCP servers, as far as their names and arguments tell. */
import { extname } from 'node:path';
import type { Action, Replacement } from '../engine/signal.js';
import { arrayOf, type JsonObject, stringOf, stringsOf, textOf } from '../platform/json.js';
import { replacementIn, writingWhole } from './shared-tools.js';

type Reader = (paths: string[], input: JsonObject) => Action;

const OTHER: Action = { kind: 'other' };

/** Without `replacements`, the call does not show which text gives way. */
const modifying = (paths: string[], replacements?: Replacement[]): Action => ({
  kind: 'write',
  edits: paths.map((path) => ({ path, mode: 'modify', replacements })),
});

const inserting: Reader = (paths, { body, content }) => modifying(paths, [{ from: '', to: textOf(body ?? content) }]);

const writing: Reader = (paths, input) =>
  input.mode === 'append' ? inserting(paths, input) : writingWhole(paths, input.content ?? input.text ?? input.source);

const editing: Reader = (paths, input) =>
  modifying(paths, input.dryRun === true ? [] : [input, ...arrayOf(input.edits)].map(replacementIn));

function substituting(paths: string[], { mode, needle, repl }: JsonObject, all: boolean): Action {
  return modifying(paths, mode === 'literal' ? [{ from: textOf(needle), to: textOf(repl), all }] : undefined);
}

/** By the end of a tool's name. Those of symbols, lines and patterns are Serena's. */
const TOOLS: [RegExp, Reader][] = [
  [/read_(text_file|file|multiple_files)$/, (paths) => ({ kind: 'read', paths })],
  [/(write|create)_(text_)?file$/, writing],
  [/(edit_(text_)?file|edit_block)$/, editing],
  [/(move|delete)_(text_)?file$/, (paths) => modifying(paths)],
  [/(insert_(after|before)_symbol|insert_at_line)$/, inserting],
  [/(replace_(symbol_body|lines|regex)|delete_lines|(rename|safe_delete)_symbol)$/, (paths) => modifying(paths)],
  [/jet_brains_(move|rename|safe_delete|inline_symbol)$/, (paths) => modifying(paths)],
  [/replace_content$/, (paths, input) => substituting(paths, input, input.allow_multiple_occurrences === true)],
  // In a folder, only the server knows which files match.
  [
    /replace_in_files$/,
    (paths, input) => (paths.every(extname) && !input.dry_run ? substituting(paths, input, true) : OTHER),
  ],
  [
    /(find_symbol|find_referencing_symbols|get_symbols_overview|search_for_pattern)$/,
    (paths, input) => ({ kind: 'search', paths, query: stringOf(input.substring_pattern ?? input.name_path_pattern) }),
  ],
];

/** `server` matches what the host puts before a tool's own name. */
export function mcpActionOf(tool: string, input: JsonObject, server: RegExp): Action {
  const name = tool.replaceAll('-', '_');
  const read = TOOLS.find(([ending]) => ending.test(name) && server.test(name.replace(ending, '')))?.[1];
  // With a repository or an owner named, the file is on a forge and not here.
  if (!read || input.repo || input.owner) return OTHER;
  // To any tool but a move, `source` is the file's text.
  const moved = /move_(text_)?file$/.test(name) ? [input.source, input.destination] : [];
  const rooted = stringsOf(input.relative_path, input.target_relative_path);
  const paths = stringsOf(input.path, input.paths, input.file_path, ...moved, rooted);
  const action = read(paths, input);
  if (paths.length === 0 && action.kind !== 'search') return OTHER;
  return rooted.length > 0 ? { ...action, fromRoot: true } : action;
}
