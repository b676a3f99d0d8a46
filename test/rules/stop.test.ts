import { expect, it } from 'vitest';
import { fired, ruled } from './support.js';

function given(rule: object = { unless_passed: 'npm test' }) {
  const { repo, session } = ruled([{ id: 'done', stop: true, ...rule }], { 'a.txt': 'a\n', '.gitignore': 'tmp/\n' });
  /** Ends the turn, and tells whether a rule objected. */
  const objects = (fields = {}) => {
    const before = fired(repo).length;
    session.send('Stop', fields);
    return fired(repo).length > before;
  };
  const script = (line: string, does: string) =>
    session.shell(line, () => ({ status: repo.run('sh', ['-c', does]).status }));
  return { repo, session, objects, script, prompt: () => session.send('UserPromptSubmit', { prompt: 'more' }) };
}

it.each(['StopFailure', 'Interrupt'])('does not object at %s, where the agent cannot be sent back', (event) => {
  const { repo, session } = given();
  session.write('a.txt', 'b\n');
  expect(session.send(event).context).toBe('');
  expect(repo.events('turn.ended')).toHaveLength(1);
  expect(fired(repo)).toEqual([]);
});

it('objects once a turn, and only to a turn that changed files', () => {
  const { session, objects, prompt } = given();
  session.write('a.txt', 'b\n');
  expect(objects()).toBe(true);
  session.write('a.txt', 'c\n');
  expect(objects()).toBe(false);
  prompt();
  session.read('a.txt');
  expect(objects()).toBe(false);
  prompt();
  session.write('a.txt', 'd\n');
  expect(objects()).toBe(true);
});

it('lets the agent stop when the check passed after the last change', () => {
  const { session, objects, prompt } = given();
  session.write('a.txt', 'b\n');
  session.shell('npm test');
  expect(objects()).toBe(false);
  prompt();
  session.shell('npm test');
  session.write('a.txt', 'c\n');
  expect(objects()).toBe(true);
});

it('sees changes by the shell and by a script, also committed ones', () => {
  const { objects, script, prompt } = given();
  for (const [line, does] of [
    ['echo b > a.txt', 'echo b > a.txt'],
    ['./make.sh', 'sleep 0.02; echo c > new.txt; false'],
    ['./release.sh', 'sleep 0.02; echo d > a.txt; git commit -qm d a.txt'],
  ]) {
    prompt();
    script(line, does);
    expect(objects(), line).toBe(true);
  }
});

it("sees a subagent's changes, and waits for one that still runs", () => {
  const { session, objects } = given();
  const subagent = session.subagent('a1');
  subagent.send('SubagentStart');
  subagent.write('a.txt', 'b\n');
  expect(objects({ background_tasks: [{ id: 'a1' }] })).toBe(false);
  subagent.send('SubagentStop');
  expect(objects({ background_tasks: [{ id: 'dev-server' }] })).toBe(true);
});

it('takes no ignored or outside file, failed edit or earlier change for a change', () => {
  const { repo, session, objects, script, prompt } = given({});
  session.stop();
  repo.write('a.txt', 'by the person\n');
  repo.run('sleep', ['0.02']);
  prompt();
  session.write('tmp/notes.md', 'x');
  session.write('../outside.md', 'x');
  session.call(
    'Edit',
    { file_path: repo.path('a.txt'), old_string: 'x', new_string: 'y' },
    () => new Error('No match'),
  );
  script('./report.sh', 'true');
  expect(objects()).toBe(false);
});

it('only tells the person under warn', () => {
  const { repo, session } = given({ mode: 'warn', say: 'Update the changelog.' });
  session.write('a.txt', 'b\n');
  expect(session.stop().notice).toContain('Update the changelog.');
  expect(repo.events('rule.fired')).toMatchObject([{ action: 'warn' }]);
});
