import { describe, expect, it } from 'vitest';
import { EXAMPLES, exampleRepo, started, story, untilTold } from '../support/examples.js';

function asked() {
  const repo = exampleRepo();
  const session = started(repo);
  expect(untilTold(session)?.context).toContain('AskUserQuestion(');
  return { repo, session };
}

const ACCEPTED = ['suggestion.made', 'suggestion.answered', 'delegation.requested'];

describe('an answer', () => {
  it.each([
    ['Yes', 'yes', 'accepted', []],
    ['n', 'no', 'rejected', []],
    [' A ', 'always', 'accepted', ['always']],
    ['never.', 'never', 'rejected', ['never']],
  ])('of %j is recorded as %s', (typed, answer, outcome, stored) => {
    const { repo, session } = asked();
    const { context, notice } = session.ask(typed);
    expect(context.includes('Agent(')).toBe(outcome === 'accepted');
    expect(notice.includes('orch prefs clear exploration --me')).toBe(stored.length > 0);
    expect(repo.events('suggestion.answered')).toMatchObject([{ answer, outcome }]);
    expect(repo.events('preference.chosen').map(({ action }) => action)).toEqual(stored);
  });

  it('of ? explains, with the files, and asks again', () => {
    const { repo, session } = asked();
    expect(session.ask('?').context).toContain('AskUserQuestion(');
    const [question] = session.ask('Yes').updatedInput.questions;
    expect(question.question).toContain('auth/routes.py');
    expect(question.options.map(({ label }) => label)).toEqual(['Yes', 'No', 'Always', 'Never']);
    expect(story(repo)).toEqual(ACCEPTED.toSpliced(1, 0, 'suggestion.explained'));
  });

  it('in other words is left to the agent, and is not stored', () => {
    const { repo, session } = asked();
    expect(session.ask('no, always look in billing first').context).toBe('');
    expect(story(repo)).toEqual(['suggestion.made']);
    expect(JSON.stringify(repo.events())).not.toContain('look in billing');
  });

  it("to the agent's own question is none of ours", () => {
    const { repo, session } = asked();
    const questions = [{ question: 'Use tabs?', header: 'Style' }];
    const reply = session.call('AskUserQuestion', { questions }, () => ({
      questions,
      answers: { 'Use tabs?': 'Always' },
    }));
    expect(reply).toEqual({ context: '', notice: '' });
    expect(story(repo)).toEqual(['suggestion.made']);
  });
});

describe.each(['a later session', 'a clone'])('in %s', (place) => {
  function after(answer) {
    const { repo, session } = asked();
    session.ask(answer);
    repo.commit();
    const next = place === 'a clone' ? repo.clone() : repo;
    return { next, later: started(next, 'later') };
  }

  it('Always delegates unasked, tells the person how to undo it, and covers that pattern alone', () => {
    const { next, later } = after('Always');
    const told = untilTold(later);
    expect(told?.context).toContain('Agent(');
    expect(told?.context).not.toContain('AskUserQuestion');
    expect(told?.notice).toContain('orch prefs clear exploration --me');
    expect(untilTold(started(next, 'third'), EXAMPLES.refactoring)?.context).toContain('AskUserQuestion(');
  });

  it('Never is silent until it is cleared', () => {
    const { next, later } = after('Never');
    expect(untilTold(later)).toBeUndefined();
    next.orch('prefs', 'clear', 'exploration', '--me');
    expect(untilTold(started(next, 'third'))?.context).toContain('AskUserQuestion(');
  });
});

describe('follow-up', () => {
  it('records that the subagent started and finished, and holds nothing afterwards', () => {
    const { repo, session } = asked();
    session.delegate(session.ask('Yes').context, (agent) => expect(untilTold(agent)).toBeUndefined());
    expect(session.read('auth/utils.py').decision).toBeUndefined();
    expect(story(repo)).toEqual([...ACCEPTED, 'delegation.started', 'delegation.finished']);
  });

  it('holds one call of the pattern, lets other work pass, and then gives up', () => {
    const { repo, session } = asked();
    session.ask('Yes');
    expect(session.shell('npm test').decision).toBeUndefined();
    expect(session.read('auth/utils.py')).toMatchObject({
      decision: 'deny',
      reason: expect.not.stringContaining('Agent('),
      context: expect.stringContaining('Agent('),
    });
    expect(untilTold(session)).toBeUndefined();
    session.stop();
    expect(story(repo)).toEqual([...ACCEPTED, 'tool.refused', 'suggestion.ignored']);
  });

  it('counts a subagent whose prompt the model rewrote', () => {
    const { repo, session } = asked();
    session.ask('Yes');
    session.call('Agent', { prompt: 'My own words' }, () => ({ status: 'completed', agentId: 'a1' }));
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
  });

  it('records a subagent that never reported as lost', () => {
    const { repo, session } = asked();
    session.ask('Yes');
    session.call('Agent', { prompt: 'Go' }, () => ({ status: 'async_launched', agentId: 'a1' }));
    session.send('Stop', { background_tasks: [{ id: 'a1' }] });
    expect(repo.events('delegation.finished')).toEqual([]);
    session.send('SessionEnd');
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'lost' }]);
  });

  it('records a question that the model never put as ignored, once', () => {
    const { repo, session } = asked();
    for (let round = 0; round < 2; round++) expect(untilTold(session)).toBeUndefined();
    expect(story(repo)).toEqual(['suggestion.made', 'suggestion.ignored']);
    session.send('SessionEnd');
    expect(repo.events('suggestion.ignored')).toHaveLength(1);
  });
});
