import { describe, expect, it } from 'vitest';
import { Taped } from '../import/support.js';
import { governed, sh, working } from '../intents/support.js';
import { exampleRepo, started, untilTold } from '../support/examples.js';
import { workTree } from './support.js';

const HEADING = "recorded this session's work";
const fails = (name: string) => () => ({
  status: 1,
  output: ` FAIL  test/a.test.ts > ${name}\nAssertionError: no\n\n Tests  1 failed (1)\n`,
});
const passes = () => ({ output: ' Test Files  1 passed (1)\n      Tests  3 passed (3)\n' });

function midTask(test = 'expires') {
  const repo = governed();
  const ann = working(repo, 'AUTH', 'ann-1');
  ann.edit('auth/a.txt', 'one', 'ann');
  sh(repo, ann, 'echo new > auth/new.txt');
  ann.edit('shared.txt', 'one', 'ann');
  ann.edit('shared.txt', 'ann', 'one');
  ann.shell('npm test', fails(test));
  return { repo, ann };
}

const LINES = [
  '- Intent: AUTH (Rotate tokens)',
  '- Changed: auth/new.txt, auth/a.txt',
  '- Failing: "npm test": "test/a.test.ts > expires"',
].join('\n');

describe("an agent's brief", () => {
  it.each(['compact', 'resume'])('comes first after a %s, and is what the command prints', (source) => {
    const { repo, ann } = midTask();
    const [first] = ann.send('SessionStart', { source }).context.split('\n\n');
    expect(first).toBe(`orch (a hook that this project set up) ${HEADING} up to here:\n${LINES}`);
    expect(repo.orch('brief').stdout).toContain(`\n${LINES}\n`);
  });

  it('is not given at a fresh start, with nothing to say, or when switched off', () => {
    const { repo, ann } = midTask();
    expect(repo.quickSession('fresh').start().context).not.toContain(HEADING);
    expect(working(repo, 'AUTH', 'idle').start('compact').context).not.toContain(HEADING);
    repo.configure({ middleware: { brief: { enabled: false } } });
    expect(ann.start('compact').context).not.toContain(HEADING);
  });

  it('names the one test that is being worked on, and no failure that any session has since settled', () => {
    const { repo, ann } = midTask();
    const failing = () => repo.json('brief', 'ann').checks.map(({ command }) => command);
    ann.shell('npm test', passes);
    ann.shell('npx vitest run test/a.test.ts -t renews', fails('renews'));
    const bob = working(repo, 'AUTH', 'bob');
    bob.shell('npm run lint', () => ({ status: 1, output: '1 problem' }));
    expect(failing()).toEqual(['npx vitest run test/a.test.ts -t renews']);
    bob.shell('npx vitest run', passes);
    expect(failing()).toEqual([]);
  });

  it('names a delegation until it has reported', () => {
    const repo = exampleRepo();
    const session = started(repo);
    untilTold(session);
    const open = () => /- Delegation: (.*)/.exec(repo.orch('brief').stdout)?.[1];
    expect(open()).toBe('exploration of "the auth module", suggested and not yet answered');
    session.delegate(session.ask('Yes').context, () => expect(open()).toContain('started, with no report yet'));
    expect(open()).toBeUndefined();
  });

  it('keeps names as text', () => {
    const { repo, ann } = midTask('a" \u202eb');
    ann.write('auth/x\n- Intent: \u001b[2J.txt', '');
    const lines = repo.orch('brief').stdout.trimEnd().split('\n');
    expect(lines).toHaveLength(4);
    expect(lines.join('')).not.toMatch(/[^ -~\ufffd]/);
  });
});

describe('orch brief', () => {
  const BRIEF = {
    session: 'ann-1',
    intent: 'AUTH',
    files: ['auth/new.txt', 'auth/a.txt'],
    checks: [{ command: 'npm test', failing: ['test/a.test.ts > expires'] }],
  };

  it('hands an ended session over to the agent that asks, to another work tree and to a fresh clone', () => {
    const { repo, ann } = midTask();
    ann.send('SessionEnd');
    const tree = workTree(repo, 'other');
    working(tree, 'BILL', 'elsewhere').edit('billing/b.txt', 'one', 'x');
    expect(tree.json('brief', 'ANN')).toMatchObject(BRIEF);
    repo.commit();
    expect(repo.clone().json('brief')).toMatchObject(BRIEF);
    working(repo, undefined, 'next').shell('orch brief', () => {
      expect(repo.json('brief')).toMatchObject(BRIEF);
      return {};
    });
  });

  it('says why it has no session', () => {
    const repo = governed();
    const refusal = (text: RegExp) => ({ status: 2, stderr: expect.stringMatching(text) });
    expect(repo.orch('brief')).toMatchObject(refusal(/no session has made a call/));
    for (const id of ['ann', 'ann-2']) working(repo, 'AUTH', id);
    expect(repo.orch('brief', 'bob')).toMatchObject(refusal(/no session's id starts with "bob"/));
    expect(repo.orch('brief', 'an')).toMatchObject(refusal(/several.*ann, ann-2/));
    expect(repo.json('brief', 'ann')).toMatchObject({ session: 'ann', intent: 'AUTH', files: [], checks: [] });
  });

  it('covers an imported session, which is never live', () => {
    const repo = governed();
    const taped = new Taped(repo, 'past');
    taped.session.start();
    taped.session.edit('auth/a.txt', 'one', 'past');
    taped.session.shell('npm test', fails('expires'));
    repo.orch('import', taped.save());
    expect(repo.json('brief')).toMatchObject({ session: 'past', files: ['auth/a.txt'], checks: BRIEF.checks });
    expect(repo.json('who')).toEqual([]);
  });
});
