import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { fired, RULES, ruled } from './support.js';

const USE_BUN = { id: 'use-bun', run: 'npm', say: 'Use bun.' };

describe('a rule', () => {
  it('denies with its say, its id and how the person changes it, and shows in the log, stats and the report', () => {
    const { repo, session } = ruled([USE_BUN]);
    const { decision, reason } = session.shell('npm i');
    expect(decision).toBe('deny');
    for (const part of ['Use bun.', '"use-bun"', RULES, 'orch rules remove use-bun']) expect(reason).toContain(part);
    expect(repo.orch('log').stdout).toMatch(/rule\.fired +use-bun: deny/);
    expect(repo.json('stats').rules).toEqual([{ id: 'use-bun', hits: 1 }]);
    expect(repo.json('rules')).toMatchObject([{ id: 'use-bun', mode: 'deny', hits: 1 }]);
    expect(repo.orch('report', '--format', 'markdown').stdout).toContain('`use-bun` fired 1 time');
    repo.orch('report');
    expect(repo.read('orch-report.html')).toContain('<code>use-bun</code>');
  });

  it('asks or warns, and shows the person a warning once', () => {
    const { session } = ruled([
      { id: 'careful', run: 'rm', mode: 'ask' },
      { ...USE_BUN, mode: 'warn' },
    ]);
    expect(session.shell('rm a.txt').decision).toBe('ask');
    const [first, second] = [session.shell('npm i'), session.shell('npm ci')];
    expect(first).toEqual({
      context: expect.stringContaining('Use bun.'),
      notice: expect.stringContaining('Use bun.'),
    });
    expect(second).toEqual({ context: expect.stringContaining('Use bun.'), notice: '' });
  });

  it('is as strict as the strictest that matches, and each is counted once', () => {
    const { repo, session } = ruled([{ id: 'soft', run: 'npm', mode: 'warn' }, USE_BUN]);
    const call = { tool_name: 'Bash', tool_input: { command: 'npm i && npm t' }, tool_use_id: 'twice' };
    expect([1, 2].map(() => session.send('PreToolUse', call).decision)).toEqual(['deny', 'deny']);
    expect(fired(repo)).toEqual(['use-bun', 'soft']);
  });

  it('covers tools and subagents as it covers the shell', () => {
    const rules = [
      { id: 'generated', edit: 'gen' },
      { id: 'secrets', read: '.env' },
    ];
    const { repo, session } = ruled(rules, { 'gen/a.ts': 'a', '.env': 'A=1', '.gitignore': '.env\n' });
    const replies = [
      session.write('gen/new.ts', 'x'),
      session.shell('rm -r gen'),
      session.subagent('helper').read('.env'),
      session.call('Grep', { pattern: 'A', path: repo.path('.env') }),
      session.read('gen/a.ts'),
    ];
    expect(replies.map(({ decision }) => decision)).toEqual(['deny', 'deny', 'deny', 'deny', undefined]);
  });

  it("of one person adds to the team's, and git does not see it", () => {
    const { repo, session } = ruled([USE_BUN]);
    repo.write('.orchestration/rules.local.yaml', '- { id: use-bun, run: yarn }');
    expect(['npm i', 'yarn'].map((line) => session.shell(line).decision)).toEqual(['deny', 'deny']);
    expect(repo.git('status', '--porcelain')).not.toContain('rules.local');
  });

  it('ends with its file, or with its switch', () => {
    const { repo, session } = ruled([USE_BUN]);
    repo.configure({ middleware: { rules: { enabled: false } } });
    expect(session.shell('npm i').decision).toBeUndefined();
    repo.configure({});
    expect(session.shell('npm i').decision).toBe('deny');
    rmSync(repo.path(RULES));
    expect(session.shell('npm i').decision).toBeUndefined();
  });

  it("keeps a stranger's say on one line, with nothing for a terminal to act on", () => {
    const { repo, session } = ruled([{ ...USE_BUN, say: 'a\n\u001b[2Jb' }]);
    expect(session.shell('npm i').reason + repo.orch('rules').stdout).not.toContain('\u001b');
  });
});

it('goes by the branch that the command will run on', () => {
  const { repo, session } = ruled([{ id: 'not-on-main', run: 'git commit', branch: ['main', 'release/*'] }]);
  const denied = (lines: string[]) => lines.filter((line) => session.shell(line).decision);
  repo.git('worktree', 'add', '-q', '-b', 'side', '../side');
  const onMain = [
    'git commit',
    'git checkout a.txt && git commit',
    'git commit && git switch -c x',
    'git switch -c release/1; git commit',
  ];
  const elsewhere = [
    'git switch -c x && git commit',
    'git checkout -qb x; git commit',
    'git -C ../side commit',
    'cd ../side && git commit',
  ];
  expect(denied([...onMain, ...elsewhere])).toEqual(onMain);
  repo.git('switch', '-qc', 'topic');
  expect(denied(['git commit', 'git checkout main && git commit'])).toEqual(['git checkout main && git commit']);
});

describe('an agent needs the person', () => {
  const ASKED = ['orch rules add --run x', 'npx orch rules --json remove x', 'orch trust', `echo '[]' > ${RULES}`];

  it('to make a rule or trust a module, even where there is no rule yet', () => {
    const session = Repo.create().quickSession();
    expect(ASKED.filter((line) => session.shell(line).decision !== 'ask')).toEqual([]);
    expect(session.write('.orchestration/rules.local.yaml', '').decision).toBe('ask');
    expect(session.shell('orch disable').decision).toBeUndefined();
  });

  it('to change the rules, or switch them off in any way, but not to look at them', () => {
    const { session } = ruled([USE_BUN]);
    const asked = [...ASKED, `rm ${RULES}`, 'orch disable', 'echo {} > .orchestration/hook_registry.json'];
    const free = ['orch rules', 'orch rules test ls', 'orch rules backtest', `cat ${RULES}`, 'git add .orchestration'];
    expect([...asked, ...free].filter((line) => session.shell(line).decision)).toEqual(asked);
  });
});
