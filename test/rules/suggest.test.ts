import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { requireRules } from '../../src/features/rules/load.js';
import { NOTES, PYTHON_LESSON, quietRepo, run, stumbleOnPython } from '../lessons/support.js';
import { privateTmux } from '../real-hosts/rig/tmux.js';
import { CLI, type Repo, scratch } from '../support/repo.js';
import { RULES } from './support.js';

const PIP = 'Never run `pip install`; use `uv add`.';

const suggested = (repo: Repo) => repo.json('rules', 'suggest');
const ids = (repo: Repo) => suggested(repo).map(({ rule }) => rule.id);
const saved = (repo: Repo) => requireRules(repo.project).map(({ id }) => id);

describe('orch rules suggest', () => {
  it('gives each rule with its source and its backtest, and writes nothing', () => {
    const repo = quietRepo({ 'AGENTS.md': `# Python\n\n- ${PIP}\n` });
    const session = repo.quickSession();
    for (const line of ['cd api && pip install flask', 'uv add flask', 'echo "pip install"']) run(session, line);
    repo.commit();
    expect(suggested(repo)).toEqual([
      {
        rule: { id: 'no-pip-install', run: 'pip install', say: PIP },
        source: `AGENTS.md:3: - ${PIP}`,
        hits: 1,
        sessions: 1,
        undecided: [],
        local: false,
      },
    ]);
    expect(repo.orch('rules', 'suggest').stdout).toContain('# Backtest: would have fired 1 time in 1 session');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it('prints lines that a shell can run, whatever the text, and that add just those rules', () => {
    const repo = quietRepo({
      'CLAUDE.md': [
        "Never run `npm ci` - it's $(touch owned) \u001b[2J\u202e\u{e0041}.",
        'Never run `bun test`; run `bun test unit`.',
        'Do not commit `.env*`.',
        'Never push to main or master unless asked.',
      ].join('\n\n'),
      'CLAUDE.local.md': 'Do not edit `*.lock`.',
    });
    const { stdout } = repo.orch('rules', 'suggest');
    for (const unseen of ['\u001b', '\u202e', '\u{e0041}']) expect(stdout).not.toContain(unseen);
    const offered = suggested(repo).map(({ rule }) => [rule.id, rule.say]);
    const shell = repo.run('sh', ['-e'], `orch() { '${process.execPath}' '${CLI}' "$@"; }\n${stdout}`);
    expect(shell.stderr).toBe('');
    expect(offered).toHaveLength(5);
    expect(requireRules(repo.project).map(({ id, say }) => [id, say])).toEqual(offered);
    expect(requireRules(repo.project).slice(1)).toMatchObject([
      { trigger: { exact: true } },
      { trigger: { paths: { scope: ['**/.env*', '!**/*.{example,sample,template}'] } } },
      { mode: 'ask', branch: { scope: ['main', 'master'] } },
      { file: 'rules.local.yaml' },
    ]);
    expect(repo.git('status', '--porcelain')).not.toContain('owned');
    expect(repo.orch('rules', 'suggest').stdout).toMatch(/^Nothing to suggest/);
  });

  it('leaves out what a rule or an earlier line covers, and takes no id twice', () => {
    const lines = ['Never run `npm ci` or `yarn`.', 'Do not edit `src/gen/api/`.', 'Never force push.', PIP];
    const rules = [
      { id: 'a', run: 'npm', mode: 'warn' },
      { id: 'b', edit: 'src/gen/**' },
      { id: 'no-git-push-force', run: 'git push -f', branch: 'main' },
    ];
    const repo = quietRepo({ 'CLAUDE.md': lines.join('\n\n'), 'AGENTS.md': PIP, [RULES]: JSON.stringify({ rules }) });
    expect(ids(repo)).toEqual(['no-yarn', 'no-git-push-force-2', 'no-pip-install']);
  });

  it('offers a denial even where an earlier line asks about more', () => {
    const repo = quietRepo({ 'AGENTS.md': '- Never push unless asked.\n- Never force push.' });
    expect(ids(repo)).toEqual(['no-git-push', 'no-git-push-force']);
  });

  it("reads every host's files, as people save them", () => {
    const repo = quietRepo({
      'claude.MD': '\ufeff- Never use npm.\r\n\r\n- Never use yarn.\r\n',
      '.claude/rules/git.md': 'Never force push.',
      '.roorules': 'Never run `make clean`.',
    });
    repo.write('GEMINI.md', Buffer.from(`\ufeff${PIP}`, 'utf16le'));
    expect(suggested(repo).map(({ source }) => source)).toEqual([
      'claude.MD:1: - Never use npm.',
      'claude.MD:3: - Never use yarn.',
      '.claude/rules/git.md:1: Never force push.',
      '.roorules:1: Never run `make clean`.',
      `GEMINI.md:1: ${PIP}`,
    ]);
  });

  it('follows a link inside the repository, and names the files that it leaves unread', () => {
    const repo = quietRepo({ 'docs/agents.md': PIP, 'GEMINI.md': `Never use npm.\n${'\n'.repeat(256 * 1024)}` });
    const outside = scratch();
    mkdirSync(join(outside, 'rules'));
    for (const name of ['private.md', 'rules/a.md']) writeFileSync(join(outside, name), 'Never use yarn.');
    symlinkSync('docs/agents.md', repo.path('CLAUDE.md'));
    symlinkSync(join(outside, 'private.md'), repo.path('AGENTS.md'));
    symlinkSync(outside, repo.path('.roo'));
    const { status, stdout, stderr } = repo.orch('rules', 'suggest', '--json');
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject([{ source: `CLAUDE.md:1: ${PIP}` }]);
    expect(stderr).toMatch(/AGENTS.md: is a link that leads out of the repository/);
    expect(stderr).toMatch(/GEMINI.md: is [\d,]+ bytes; the limit is 262,144/);
  });

  it('says so when there are more than it shows', () => {
    const lines = Array.from({ length: 120 }, (_, at) => `- Never run \`make job${at}\`.`);
    const { stdout, stderr } = quietRepo({ 'AGENTS.md': lines.join('\n') }).orch('rules', 'suggest', '--json');
    expect(JSON.parse(stdout)).toHaveLength(100);
    expect(stderr).toContain('only the first 100 suggestions');
  });

  it('exits 2 on a broken rules file', () => {
    const { status, stderr } = quietRepo({ 'AGENTS.md': PIP, [RULES]: 'rules:\n  - id: a\n' }).orch('rules', 'suggest');
    expect([status, stderr]).toEqual([2, expect.stringContaining('rules.yaml:2')]);
  });

  it('offers the lessons in force, and the notes', () => {
    const repo = quietRepo({ [NOTES]: '- Never force push.\n' });
    for (const id of ['one', 'two']) stumbleOnPython(repo.quickSession(id));
    const { id } = repo.json('lessons', 'add', 'Do not edit `src/gen/**` by hand.');
    repo.orch('lessons', 'retire', repo.json('lessons', 'add', 'Never use yarn.').id);
    repo.env.CLAUDE_CODE_SESSION_ID = 'one';
    expect(repo.json('lessons', 'add', 'Never use npm.').status).toBe('pending');
    expect(suggested(repo)).toMatchObject([
      { rule: { run: 'git push --force' }, source: `${NOTES}:1: - Never force push.` },
      { rule: { edit: 'src/gen/**' }, source: `lesson ${id}: Do not edit \`src/gen/**\` by hand.` },
      { rule: { run: 'python', say: PYTHON_LESSON }, hits: 2 },
    ]);
  });

  it('is not held back by the guard', () => {
    const session = quietRepo({ [RULES]: 'rules: [{ id: a, run: npm }]' }).quickSession();
    const decisionOn = (command: string) =>
      session.send('PreToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id: command }).decision;
    expect(decisionOn('orch rules suggest')).toBeUndefined();
    expect(decisionOn('orch rules add --run yarn')).toBeDefined();
  });
});

describe('orch rules suggest in a terminal', () => {
  async function open(env = {}) {
    const repo = quietRepo({ 'AGENTS.md': `- ${PIP}\n- Never use npm.\n- Never use yarn.\n- Never force push.` });
    const tmux = privateTmux(scratch());
    const variables = Object.entries({ ...repo.env, TERM: 'xterm', ...env }).map((pair) => pair.join('='));
    const shell = ['sh', '-c', '"$@"; echo "exit $?"; read rest', 'sh', process.execPath, CLI, 'rules', 'suggest'];
    await tmux('new-session', '-d', '-x', '120', '-y', '60', '-c', repo.root, 'env', '-i', ...variables, ...shell);
    onTestFinished(async () => void (await tmux('kill-server')));
    const shows = (text: string | RegExp) =>
      vi.waitFor(async () => expect(await tmux('capture-pane', '-p', '-J')).toMatch(text), 30_000);
    return { repo, shows, press: (key: string) => tmux('send-keys', key) };
  }

  it('adds on y, passes on n, and stops on q', async () => {
    const { repo, shows, press } = await open();
    for (const [at, key] of ['n', 'Y', 'q'].entries()) {
      await shows(new RegExp(`${at + 1}/4[^?]*\\? \\[Y\\]es`));
      await press(key);
    }
    await shows(/Added 1 rule[\s\S]*exit 0/);
    expect(saved(repo)).toEqual(['no-npm']);
  });

  it("asks nothing in an agent's shell", async () => {
    const { repo, shows } = await open({ CODEX_SESSION_ID: 'one' });
    await shows(/orch rules add no-npm[\s\S]*exit 0/);
    expect(saved(repo)).toEqual([]);
  });
});
