import { describe, expect, it } from 'vitest';
import { mcpActionOf } from '../../src/hosts/mcp-files.js';
import { before, governed, working } from '../intents/support.js';
import { ruled } from '../rules/support.js';
import { CapturedSession } from './codex/support.js';

const SERENA_EDITS = [
  ...['create_text_file', 'replace_content', 'replace_regex', 'replace_in_files', 'delete_lines', 'replace_lines'],
  ...['insert_at_line', 'replace_symbol_body', 'insert_after_symbol', 'insert_before_symbol', 'rename_symbol'],
  ...['safe_delete_symbol', 'jet_brains_rename', 'jet_brains_move', 'jet_brains_safe_delete'],
].map((name) => `mcp__serena__${name}`);

const kindOf = (tool: string, input: object) => mcpActionOf(tool, { ...input }, /^mcp__.+__$/).kind;

describe("Serena's editing tools", () => {
  it("are gated by a path from the project's root, wherever the agent has moved", () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    const decisions = (relative_path: string) =>
      SERENA_EDITS.map((tool_name) => {
        const call = { tool_name, tool_input: { relative_path }, tool_use_id: tool_name + relative_path };
        return session.send('PreToolUse', { ...call, cwd: repo.path('auth') }).decision;
      });
    expect(decisions('billing/b.txt')).toEqual(SERENA_EDITS.map(() => 'deny'));
    expect(decisions('auth/a.txt')).toEqual(SERENA_EDITS.map(() => undefined));
  });

  it('show a rule the text that they add, where the call shows what gives way', () => {
    const { session } = ruled([{ id: 'todo', edit: '*.py', adds: 'TODO' }], { 'a.py': 'x = 1\n' });
    const decision = (name: string, input: object) =>
      before(session, `mcp__serena__${name}`, { relative_path: 'a.py', ...input }).decision;
    expect(decision('insert_after_symbol', { body: '# TODO' })).toBe('deny');
    expect(decision('replace_content', { mode: 'literal', needle: '1', repl: '2 # TODO' })).toBe('deny');
    expect(decision('replace_content', { mode: 'literal', needle: '1', repl: '2' })).toBeUndefined();
    expect(decision('replace_symbol_body', { body: 'x = 2 # TODO' })).toBeUndefined();
  });
});

it.each([
  ['mcp__fs__read_text_file', { path: 'a' }, 'read'],
  ['mcp__fs__read_multiple_files', { paths: ['a', 'b'] }, 'read'],
  ['mcp__serena__find_symbol', { name_path_pattern: 'login' }, 'search'],
  ['mcp__my-fs__write-file', { path: 'a' }, 'write'],
  ['mcp__serena__replace_in_files', { relative_path: 'auth' }, 'other'],
  ['mcp__serena__replace_in_files', { relative_path: 'a.py', dry_run: true }, 'other'],
  ['mcp__serena__write_memory', { memory_name: 'a' }, 'other'],
  ['mcp__github__delete_file', { owner: 'o', repo: 'r', path: 'a' }, 'other'],
  ['mcp__drive__read_file', { fileId: '1' }, 'other'],
  ['mcp__fs__overwrite_file', { path: 'a' }, 'other'],
])('takes %s with %j for: %s', (tool, input, kind) => {
  expect(kindOf(tool, input)).toBe(kind);
});

it('lets an agent write again once it has read the change through a server', () => {
  const repo = governed();
  const session = working(repo, 'AUTH');
  const write = () => before(session, 'mcp__fs__write_file', { path: 'auth/a.txt', content: 'mine\n' }).decision;
  session.read('auth/a.txt');
  working(repo, 'AUTH', 'other').edit('auth/a.txt', 'one', '1');
  expect(write()).toBe('deny');
  session.call('mcp__fs__read_text_file', { path: 'auth/a.txt' });
  expect(write()).toBeUndefined();
});

it.each(['mcp__fs__write_file', 'mcp__fs__write_file_486457c4b255', 'mcp__serena__replace_symbol_body'])(
  'gates %s in Codex',
  (tool_name) => {
    const reply = new CapturedSession(governed()).send('PreToolUse.mcp', {
      tool_name,
      tool_input: { path: 'auth/a.txt' },
    });
    expect(reply.permissionDecisionReason).toContain('no intent is selected');
  },
);
