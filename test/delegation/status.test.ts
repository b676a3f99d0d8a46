import { describe, expect, it } from 'vitest';
import { EXAMPLES, exampleRepo, fakeClock, started, untilTold } from '../support/examples.js';

describe('orch status', () => {
  it('says why it is silent, and then why the suggestion was made and with what chance', () => {
    const repo = exampleRepo();
    const session = started(repo);
    untilTold(session, EXAMPLES.exploration.slice(0, 6));
    expect(repo.json('status').why).toBe('the agent has read too little so far to tell');
    untilTold(session, EXAMPLES.exploration.slice(6));
    expect(repo.orch('status').stdout).toMatch(/silent: the cooldown has 5 minutes[\s\S]*because .* is about \d+%/);
  });

  it('says that the registry has no rule for a pattern', () => {
    const repo = exampleRepo({ rules: [{ pattern: 'refactoring', minFiles: 4 }] });
    expect(untilTold(started(repo))).toBeUndefined();
    expect(repo.json('status').why).toContain('no rule for exploration');
  });

  it('says that a pattern rests after refusals in earlier sessions', () => {
    const pass = fakeClock();
    const repo = exampleRepo();
    for (const id of ['first', 'second', 'third']) {
      const session = started(repo, id);
      untilTold(session);
      session.ask('No');
      session.send('SessionEnd');
      pass(1);
    }
    expect(untilTold(started(repo, 'fourth'))).toBeUndefined();
    expect(repo.json('status').why).toContain('refused or ignored 3 times in a row');
  });
});
