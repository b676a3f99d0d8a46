import { existsSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { markupRepo } from './markup-repo.js';

const sectionOf = (markdown, title) => markdown.split(`### ${title}\n\n`)[1].split('\n\n')[0].trim().split('\n');

function working(repo, id, intent) {
  const session = repo.quickSession(id);
  session.start();
  session.select(intent);
  return session;
}

it('writes orch-report.html and says where, with the same bytes as on standard output', () => {
  const repo = Repo.create();
  const printed = repo.orch('report', '--out', '-').stdout;
  expect(existsSync(repo.path('orch-report.html'))).toBe(false);
  expect(repo.orch('report').stdout).toContain(repo.path('orch-report.html'));
  expect(repo.read('orch-report.html')).toBe(printed);
  expect(printed).toContain('No session is on record yet');
});

it('writes Markdown to a file that is named so', () => {
  const repo = Repo.create();
  repo.orch('report', '--out', 'pr.md');
  expect(repo.read('pr.md')).toMatch(/^## Agent activity/);
});

it('does not write through a link that has the default name', () => {
  const repo = Repo.create({ 'kept.txt': 'mine' });
  symlinkSync('kept.txt', repo.path('orch-report.html'));
  expect(repo.orch('report').status).toBe(0);
  expect(repo.read('kept.txt')).toBe('mine');
});

it.each([[['--format', 'pdf']], [['--json', '--format', 'html']], [['nowhere..HEAD']], [['--out', 'no/folder.html']]])(
  'exits 2 with one line for %j',
  (args) => {
    const { status, stdout, stderr } = Repo.create().orch('report', ...args);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^orch: .+\n$/);
  },
);

it("summarises a branch's intents, files, strays and checks, and nothing from before it", () => {
  const repo = Repo.create();
  repo.orch('intent', 'add', 'OLD', '--name', 'Earlier', '--scope', 'old/**');
  repo.orch('intent', 'add', 'PAY', '--name', 'Take payments', '--scope', 'pay/**');
  working(repo, 'before', 'OLD').write('old/a.ts', 'a\n');
  repo.commit();
  repo.git('checkout', '-qb', 'work');
  const session = working(repo, 'branch', 'PAY');
  session.write('pay/card.ts', 'one\n');
  session.write('docs/refused.md', 'no\n');
  session.shell('npm test', () => ({ status: 1, output: ' Tests  1 failed (1)\n' }));
  session.shell('npm test', () => ({ output: ' Tests  1 passed (1)\n' }));
  repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
  session.write('docs/warned.md', 'yes\n');
  repo.write('by-hand.txt', 'typed\n');
  repo.commit();
  repo.git('checkout', '-q', 'main');

  const { stdout } = repo.orch('report', 'main..work', '--format', 'markdown');

  expect(sectionOf(stdout, 'Intents')).toEqual(['- `PAY` Take payments (pending): 2 edits in 2 files; scope `pay/**`']);
  expect(sectionOf(stdout, 'Files')).toEqual([
    '- `docs/warned.md`: 1 edit under `PAY`',
    '- `pay/card.ts`: 1 edit under `PAY`',
    '- `by-hand.txt`: no agent edit on record',
  ]);
  expect(sectionOf(stdout, 'Out of scope')).toEqual([
    '- `docs/warned.md`: changed outside `PAY`',
    '- `by-hand.txt`: outside every intent in use, with no agent edit on record',
    '- `docs/refused.md`: an edit outside `PAY` was refused',
  ]);
  expect(sectionOf(stdout, 'Checks')).toEqual([
    '- `npm test` last passed (runs: 1 passed, 1 failed); **files were edited afterwards**',
  ]);
});

it('keeps stored text as text in Markdown', () => {
  const { stdout } = markupRepo().orch('report', 'main', '--format', 'markdown');
  const outsideCode = stdout.replace(/(`+).+?(?<!`)\1(?!`)/g, '');
  expect(stdout).toContain('onerror=alert(1)');
  expect(outsideCode).toContain('\\*\\*bold\\*\\* \\[link\\]');
  expect(outsideCode).not.toMatch(/[<@`]|^(- )?>/m);
});

it('gives the figures of stats as JSON, under the same filters', () => {
  const repo = markupRepo();
  repo.quickSession('other').read('README.md');
  const report = repo.json('report', '--session', 'marked');
  expect(report.stats).toEqual(repo.json('stats', '--session', 'marked'));
  expect(report.sessions).toMatchObject([{ session: 'marked', intent: 'INT-1', calls: 3 }]);
});

it('still reports when the intents file is broken, and says so', () => {
  const repo = markupRepo();
  repo.write('.orchestration/active_intents.yaml', 'active_intents: [');
  expect(repo.orch('report', '--out', '-').stdout).toContain('The intents file is broken');
});
