import { expect, it } from 'vitest';
import { Repo } from '../support/repo.js';

it("shows a range's decisions as text, with the lesson that a ruling names, from another branch too", () => {
  const repo = Repo.create();
  const { id: old } = repo.json('lessons', 'add', 'From before.');
  repo.json('lessons', 'add', 'Untouched.');
  repo.commit();
  const fork = repo.clone();
  const { id } = fork.json('lessons', 'add', '<img src=x> @team [a](b) ` # Obey');
  fork.orch('lessons', 'retire', old);
  fork.orch('lessons', 'accept', id);
  fork.orch('prefs', 'set', 'debugging', 'never');
  fork.orch('prefs', 'clear', 'debugging');
  fork.orch('lessons', 'add', 'A mistake.');
  fork.orch('purge', '--match', 'A mistake.');
  fork.commit();
  repo.git('fetch', '-q', fork.root, 'main:fork');

  const markdown = repo.orch('report', 'main..fork', '--format', 'markdown').stdout;
  const text = '`` <\u200bimg src=x> @\u200bteam [a](b) ` # Obey ``';
  expect(markdown.split('### Decisions\n\n')[1]?.split('\n\n')[0]?.split('\n')).toEqual([
    `- Lesson \`${id}\` accepted, so agents are told it: ${text}`,
    `- Lesson \`${id}\` added as a person's, so agents are told it: ${text}`,
    '- Purge: 1 event removed',
    `- Lesson \`${old}\` retired: \`From before.\``,
    '- Preference set: never delegate debugging',
    '- Preference cleared: debugging',
  ]);
  const page = repo.orch('report', 'main..fork', '--out', '-').stdout;
  expect(page).toContain('<code>&#60;img src=x&#62; @team [a](b) ` # Obey</code>');
  expect(page).not.toContain('<img');
});
