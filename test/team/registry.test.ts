import { expect, it } from 'vitest';
import { liveSessions, othersChanges } from '../../src/features/team/registry.js';
import { Repo } from '../support/repo.js';

it('knows the changes of other sessions until they end, but for ignored files', () => {
  const repo = Repo.create({ 'a.js': 'one\n', '.gitignore': 'out\n' });
  const [ann, bob] = [repo.quickSession('ann'), repo.quickSession('bob')];
  ann.start();
  ann.edit('a.js', 'one', 'two');
  ann.subagent('helper').write('src/b.js', 'new\n');
  ann.write('out/c.js', 'built\n');
  bob.write('own.js', 'mine\n');
  const others = () => othersChanges(repo.project, 'bob', Date.now(), () => true);
  expect(others()).toMatchObject([
    {
      by: { session: 'ann', host: 'claude', tree: repo.root },
      changes: [
        { absolute: repo.path('a.js'), path: 'a.js', tree: repo.root, branch: 'main' },
        { path: 'src/b.js', tree: repo.root },
      ],
    },
  ]);
  ann.send('SessionEnd');
  ann.stop();
  expect(others()).toEqual([]);
  expect(liveSessions(repo.project, Date.now()).map(({ session }) => session)).toEqual(['bob']);
});
