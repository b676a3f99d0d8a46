import { expect, it } from 'vitest';
import { FAIL, NOTES, PASS, quietRepo, run } from '../lessons/support.js';
import { SUBJECT, teamRepo } from './team-repo.js';

function sectionOf(repo, id, ...filters) {
  const page = repo.orch('report', '--out', '-', ...filters).stdout;
  const source = page.split(`<section id="${id}">`)[1].split('</section>')[0];
  return source.replace(/<[^>]+>/g, '').replace(/&#(\d+);/g, (_, point) => String.fromCharCode(point));
}

it('lists every failing check of the lessons first, with its date and tests, and no one-off command', () => {
  const repo = quietRepo();
  const session = repo.quickSession();
  for (const _ of [1, 2, 3]) run(session, 'npm run lint', PASS);
  run(session, 'npm test', PASS);
  run(session, 'npm test -- a.test.ts -t one-off', FAIL);
  for (let at = 0; at < 14; at++) {
    repo.write(`p${at}/package.json`, '{}');
    run(session, `cd p${at} && npm test`, FAIL);
  }
  const failing = repo.json('lessons').checks.filter(({ failingSince }) => failingSince);
  const [now, others] = sectionOf(repo, 'checks').split('The other usual checks');
  expect(failing).toHaveLength(14);
  for (const { dir, failingSince } of failing) {
    const [row] = now.split(`cd ${dir} && npm test failing`)[1].split('cd p');
    expect(row).toContain(`Failing since ${failingSince.slice(0, 16).replace('T', ' ')} on main`);
    expect(row).toContain('a.test.ts > adds');
  }
  expect(others).toContain('npm run lint passed');
  expect(now + others).not.toContain('-t one-off');
});

it('judges the checks of a filter, or of a range that is not checked out, by those events alone', () => {
  const repo = quietRepo({ 'a.txt': 'a' });
  repo.commit();
  const fork = repo.clone();
  run(fork.quickSession('red'), 'npm test', FAIL);
  run(fork.quickSession('green'), 'npm run lint', PASS);
  fork.commit();
  repo.git('fetch', '-q', fork.root, 'main:fork');
  expect(sectionOf(repo, 'checks', 'main..fork')).toContain('npm test failing');
  expect(sectionOf(fork, 'checks', '--session', 'green')).toContain('No failure stands');
});

it('shows all that an agent is told, in that order, and then the lessons with paths', () => {
  const repo = quietRepo({ 'db/a.sql': '', [NOTES]: 'Ask before a release.\n' });
  repo.orch('lessons', 'add', 'Never edit a migration.', '--path', 'db/**');
  repo.orch('lessons', 'add', 'Use pnpm.');
  run(repo.quickSession(), 'npm run lint', PASS);
  run(repo.quickSession(), 'npm test', FAIL);
  const [, ...told] = repo.quickSession('next').start().context.split('keeps these lessons')[1].split('\n');
  const lines = told.filter(Boolean).map((line) => line.replace(/^(##|-) |`/g, ''));
  const shown = sectionOf(repo, 'lessons');
  const places = [...lines, 'Never edit a migration.', 'db/**'].map((line) => shown.indexOf(line));
  expect([lines[0], lines.at(-1)]).toEqual(['Failing now', 'Ask before a release.']);
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

it('titles a session alike in log, status and the report, whatever the filters hide', () => {
  const repo = teamRepo();
  const title = `fix/card · PAY-1 Take payments · card_form.ts · "${SUBJECT}"`;
  expect(repo.orch('log', '--session', 'long').stdout.split('\n')[0]).toContain(`  # ${title}`);
  expect(repo.orch('log', '--file', 'docs/3.md', '-n', '1').stdout.split('\n')[0]).toContain(`  # ${title}`);
  expect(repo.orch('log', '--json').stdout).not.toMatch(/^[^{\n]/m);
  expect(repo.json('report', '--file', 'docs/3.md').sessions).toMatchObject([{ session: 'long', title }]);
  expect(repo.json('status')).toMatchObject({ session: 'short', title: 'fix/card' });
  expect(repo.orch('status').stdout).toMatch(/^session +short.*\ntitle +fix\/card$/m);
});
