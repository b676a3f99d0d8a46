import { expect, it } from 'vitest';
import { error, FAIL, quietRepo, run } from '../lessons/support.js';

it('a check that was stopped from outside has failed only if its output says so', () => {
  const repo = quietRepo();
  const session = repo.quickSession('one');
  session.start();
  run(session, 'timeout 5 npm test', error('', 124));
  run(session, 'npm test', error('Terminated', 143));
  run(session, 'timeout 5 npm test', error(FAIL.output, 124));
  run(session, 'npm test', error('', 1));
  const outcomes = repo.events('tool.completed').map(({ checks }) => checks[0].outcome);
  expect(outcomes).toEqual(['unknown', 'unknown', 'failed', 'failed']);
});
