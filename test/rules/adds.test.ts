import { describe, expect, it } from 'vitest';
import { describeCall } from '../../src/engine/describe.js';
import type { Action } from '../../src/engine/signal.js';
import { DiskWorkspace } from '../../src/engine/workspace/disk.js';
import { openProject } from '../../src/entry/library/index.js';
import { judgeCall } from '../../src/features/rules/judge.js';
import { requireRules } from '../../src/features/rules/load.js';
import { callOf as claude } from '../../src/hosts/claude/tools.js';
import { callOf as codex } from '../../src/hosts/codex/tools.js';
import { callOf as gemini } from '../../src/hosts/gemini/tools.js';
import { callOf as opencode } from '../../src/hosts/opencode/tools.js';
import { callOf as roo } from '../../src/hosts/roo/tools.js';
import { patch } from '../hosts/codex/support.js';
import { fired, ruled } from './support.js';

const RULE = { id: 'no-focus', edit: ['*.test.ts', '*.ipynb'], adds: ['.only(', 'FOCUS'], say: 'Run them all.' };
const [CLEAN, HELD, NEW] = ['clean.test.ts', 'held.test.ts', 'new.test.ts'];
const FILES = {
  [CLEAN]: 'it(1)\nit(2)\n',
  [HELD]: 'it.only(1)\r\nit(2)\r\n',
  'book.ipynb': JSON.stringify({ cells: [{ id: 'a', source: ['x\n', 'it.only(1)'] }, { source: 'y' }] }),
};

/** Gives the files for which the rule fires on an action. */
function judged() {
  const { repo } = ruled([RULE], FILES);
  const rules = requireRules(repo.project);
  let calls = 0;
  const firesFor = (action: Action) => {
    const [workspace, cwd] = [new DiskWorkspace(repo.project), repo.root];
    const call = { id: `c${++calls}`, tool: 'tool', action, inputChars: 0 };
    const facts = describeCall(call, { session: 's', cwd, attended: false }, workspace);
    return judgeCall(rules, { workspace, cwd, facts, action }).flatMap(({ files }) => files);
  };
  return { repo, firesFor };
}

/** Each tool's call that replaces `from` by `to` in a file. */
function edits(path: string, from: string, to: string) {
  const strings = { file_path: path, old_string: from, new_string: to };
  const hunk = patch(`*** Update File: ${path}`, '@@', `-${from}`, `+${to}`);
  const mcp = { path, edits: [{ oldText: from, newText: to }] };
  return [
    claude('', 'Edit', strings),
    claude('', 'MultiEdit', { file_path: path, edits: [strings] }),
    claude('', 'mcp__fs__edit_file', mcp),
    claude('', 'Bash', { command: `apply_patch <<'E'\n${hunk}\nE` }),
    codex('', 'apply_patch', { command: hunk }),
    codex('', 'mcp__fs__edit_file', mcp),
    gemini('', 'replace', strings, { cwd: '.' }),
    opencode('', 'edit', { filePath: path, oldString: from, newString: to }),
    opencode('', 'apply_patch', { patchText: hunk }),
    roo('', 'edit_file', strings),
    roo('', 'apply_diff', { path, diff: `<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE` }),
    roo('', 'use_mcp_tool', { server_name: 'fs', tool_name: 'edit_file', arguments: JSON.stringify(mcp) }),
  ];
}

/** The same for a whole file. */
function writes(path: string, content: string) {
  return [
    claude('', 'Write', { file_path: path, content }),
    claude('', 'mcp__fs__write_file', { path, content }),
    codex('', 'apply_patch', { command: patch(`*** Add File: ${path}`, content.replace(/^/gm, '+')) }),
    gemini('', 'write_file', { file_path: path, content }, { cwd: '.' }),
    gemini('', 'replace', { file_path: path, old_string: '', new_string: content }, { cwd: '.' }),
    opencode('', 'write', { filePath: path, content }),
    roo('', 'write_to_file', { path, content }),
  ];
}

describe('adds', () => {
  it("fires for every host's tools when an occurrence is added, and not when one stays or goes", () => {
    const { firesFor } = judged();
    const cases = [
      [edits(CLEAN, 'it(1)', 'it.only(1)'), [CLEAN]],
      [edits(HELD, 'it(2)', 'it.only(2)'), [HELD]],
      [edits(HELD, 'it.only(1)', 'it.only(3)'), []],
      [edits(HELD, '  it.only(1)', 'it.only(3)'), []],
      [edits(HELD, 'it.only(1)', 'it(1)'), []],
      [edits(HELD, 'it(2)', 'it(3)'), []],
      [edits('other.ts', 'a', 'it.only(1)'), []],
      [writes(NEW, 'FOCUS'), [NEW]],
      [writes(HELD, 'it.only(1)\nit.only(2)'), [HELD]],
      [writes(HELD, 'it(0)\nit.only(1)'), []],
      [writes(NEW, 'focus, only'), []],
    ] as const;
    for (const [calls, files] of cases) {
      for (const { action } of calls) expect(firesFor(action), JSON.stringify(action)).toEqual(files);
    }
  });

  it('sees text that an edit completes, a moved file, and the cell that a notebook edit replaces', () => {
    const { firesFor } = judged();
    const completing = { file_path: CLEAN, old_string: 'it', new_string: 'it.only' };
    expect(firesFor(claude('', 'Edit', completing).action)).toEqual([CLEAN]);
    const moving = (...lines: string[]) =>
      firesFor(
        codex('', 'apply_patch', { command: patch(`*** Update File: ${HELD}`, `*** Move to: ${NEW}`, ...lines) })
          .action,
      );
    expect(moving('@@', ' it.only(1)', '-it(2)', '+it(3)')).toEqual([]);
    expect(moving('@@', '-it(2)', '+it.only(2)')).toEqual([NEW]);
    const cell = (fields: object) =>
      firesFor(claude('', 'NotebookEdit', { notebook_path: 'book.ipynb', new_source: 'it.only(2)', ...fields }).action);
    expect(cell({ cell_id: 'a' })).toEqual([]);
    expect(cell({ cell_id: 'cell-1', edit_mode: 'delete' })).toEqual([]);
    expect(cell({ cell_id: 'cell-1' })).toEqual(['book.ipynb']);
    expect(cell({ cell_id: 'a', edit_mode: 'insert' })).toEqual(['book.ipynb']);
  });

  it('fires in the shell for just the files in which the real command adds an occurrence', () => {
    const { repo, firesFor } = judged();
    const count = (file: string) => repo.run('cat', [file]).stdout.split(/\.only\(|FOCUS/).length;
    const commands = [
      `cat > ${NEW} <<'E'\nit.only($x)\nE`,
      `cat <<E | tee -a ${CLEAN} ${HELD} >/dev/null\nit.only($(echo 1))\nE`,
      `cat > ${HELD} <<E\nit.only(7)\nE`,
      `cat > ${NEW} <<E\n$FOCUS \${FOCUS} $(true FOCUS)\nE`,
      `tee ${NEW} <<< FOCUS`,
      `echo 'it.only(3)' >> ${HELD}; echo plain >> ${CLEAN}`,
      `echo top > ${HELD}; echo 'it.only(1)' >> ${HELD}`,
      `rm ${HELD}; echo 'it.only(1)' >> ${HELD}`,
      `{ echo a; echo FOCUS; } > ${NEW}`,
      `W=FOCUS; echo "$W" > ${NEW}; echo "$FOCUS" >> ${CLEAN}`,
      `printf 'it.%s(%d)\\n' skip 1 only 2 >> ${CLEAN}`,
      `echo FOCUS | tr A-Z a-z > ${NEW}`,
      `echo FOCUS; echo FOCUS > other.ts; grep -c FOCUS ${HELD} > ${NEW}`,
      `sh -c "echo FOCUS >> ${CLEAN}"`,
      `sed -i 's/^it(/it.only(/' ${CLEAN} ${HELD}`,
      `sed -i 's/it\\.only(/it(/' ${HELD}`,
      `sed -i 's/absent/FOCUS/' ${CLEAN}`,
      `sed -i -E 's/^(it)\\(1/\\1.only(1/' *.test.ts`,
      `sed -i -e 's/1/3/' -e '/3/s|it|&.only|' ${CLEAN}`,
      `sed -i '1s/.*/it.only(9)/' ${CLEAN} ${HELD}`,
      `sed -i '/only/d; $a it.only(3)' ${CLEAN} ${HELD}`,
      `sed -i '1i\\FOCUS' ${CLEAN}`,
      `perl -pi -e 's/^(it)\\(/$1.only(/' ${CLEAN}`,
      "find . -name 'c*.test.ts' -exec sed -i s/it/FOCUS/g {} +",
    ];
    for (const command of commands) {
      const files = firesFor({ kind: 'shell', command }).sort();
      const before = [CLEAN, HELD, NEW].map(count);
      expect(repo.run('bash', ['-c', command]).stderr, command).toBe('');
      expect(files, command).toEqual([CLEAN, HELD, NEW].filter((file, at) => count(file) > (before[at] ?? 0)));
      repo.git('checkout', '-q', '.');
      repo.git('clean', '-qf', '*.ts');
    }
  });

  it('never fires on text that is unknown', () => {
    const { repo, firesFor } = judged();
    repo.write('large.test.ts', `FOCUS${'\n'.repeat(5 << 20)}`);
    repo.write('slow.test.ts', `${'a'.repeat(64)}!\n`);
    const commands = [
      `generate FOCUS > ${NEW}`,
      `cp ${HELD} ${NEW}`,
      `sed -i '/1/,/2/{s/it/FOCUS/}' ${CLEAN}`,
      'echo FOCUS > large.test.ts',
      "sed -i -E 's/^(a+)+$/FOCUS/' slow.test.ts",
    ];
    for (const command of commands) expect(firesFor({ kind: 'shell', command }), command).toEqual([]);
    expect(firesFor({ kind: 'write', edits: [{ path: NEW, mode: 'replace' }] })).toEqual([]);
  });

  it('denies through the hook and the library, and stores none of the text', () => {
    const { repo, session } = ruled([RULE], FILES);
    expect(session.write(NEW, 'it.only(marmot)').reason).toContain('Run them all.');
    expect(session.shell(`echo 'it.only(marmot)' >> ${CLEAN}`).decision).toBe('deny');
    const edit = { path: CLEAN, mode: 'modify' as const, replacements: [{ from: 'it(1)', to: 'it.only(marmot)' }] };
    const call = { session: 'own', id: 'c1', tool: 'edit', action: { kind: 'write' as const, edits: [edit] } };
    expect(openProject(repo.root).pre(call).denied).toContain('Run them all.');
    expect(fired(repo)).toEqual(['no-focus', 'no-focus', 'no-focus']);
    expect(repo.run('grep', ['-rl', 'marmot', '.']).stdout).toBe('');
  });
});
