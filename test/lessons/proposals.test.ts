import { describe, expect, it } from 'vitest';
import { openEngine } from '../../src/features/index.js';
import { acceptLesson, type Proposal, retireLesson, writeLesson } from '../../src/features/lessons/curate.js';
import { nextQuestion } from '../../src/features/lessons/waiting.js';
import { requireRules } from '../../src/features/rules/load.js';
import { ruleLine } from '../../src/features/rules/proposal.js';
import { yaml } from '../../src/platform/libraries.cjs';
import { Repo } from '../support/repo.js';
import { error, quietRepo, run } from './support.js';

const TEXT = 'Leave commits to the user.';
const RULES = '.orchestration/rules.yaml';
const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
const IN_FULL = `{ id: "no-git-commit", run: "git commit", mode: "deny", say: "${TEXT}" }`;

const propose = (repo: Repo, terms: Partial<Proposal> = { rule: { run: 'git commit' } }) =>
  writeLesson(openEngine(repo.project), { text: TEXT, ...terms }, 'agent').id;
const accept = (repo: Repo, id: string) => acceptLesson(openEngine(repo.project), id);
const ruleIds = (repo: Repo) => requireRules(repo.project).map(({ id }) => id);

describe('a proposed rule', () => {
  it('enforces nothing until a person accepts it, and stays when its lesson is retired', () => {
    const repo = quietRepo();
    const id = propose(repo);
    const commit = () => repo.quickSession().shell('git commit -m x');
    expect(commit().decision).toBeUndefined();
    expect(repo.orch('lessons').stdout).toContain(`rule: ${IN_FULL}`);
    expect(repo.orch('lessons', 'accept', id).stdout).toMatch(
      /Added no-git-commit to rules.yaml: deny run git commit.\n.*would have fired 1 time in 1 session/,
    );
    expect(commit()).toMatchObject({ decision: 'deny', reason: expect.stringContaining(TEXT) });
    expect(repo.orch('lessons', 'retire', id).stdout).toContain('orch rules remove no-git-commit');
    expect(repo.json('lessons', 'accept', id).rule).toMatchObject({ id: 'no-git-commit', added: false });
    expect(ruleIds(repo)).toEqual(['no-git-commit']);
  });

  it.each([
    { id: 'a', run: ['npm', 'rm -rf /'], exact: true, branch: 'release/*', mode: 'ask' },
    { id: 'b', edit: ['**/*.test.ts', '!e2e/**', 'packages/*/home/**'], adds: ['.only(', '@ts-ignore'], mode: 'warn' },
    { id: 'c', read: ['.env', '**/*.pem'], mode: 'deny' },
    { id: 'd', commit: 'site.config.ts', mode: 'deny' },
    { id: 'e', stop: true, unless_passed: 'bun run test', mode: 'deny' },
  ])('reaches rules.yaml as it was given: %j', (rule) => {
    const [repo, byHand] = [quietRepo(), quietRepo({ [RULES]: JSON.stringify([{ ...rule, say: TEXT }]) })];
    accept(repo, propose(repo, { rule }));
    expect(requireRules(repo.project)).toEqual(requireRules(byHand.project));
  });

  it.each([
    [{ say: 'No.' }, 'has no trigger'],
    [{ run: 'npm', edit: 'a' }, 'one trigger'],
    [{ run: 'a && b' }, 'more than one command'],
    [{ edit: '../a' }, 'outside the project'],
    [{ run: 'npm', mode: 'allow' }, 'deny, ask or warn'],
    [{ id: 'TAKEN', run: 'npm', mode: 'warn' }, 'already has a rule taken'],
    [{ run: `curl ${SECRET}` }, 'a secret'],
    [{ id: SECRET, run: 'curl' }, 'a secret'],
    [{ edit: 'a', adds: SECRET }, 'a secret'],
    [{ run: Array.from({ length: 50 }, (_, at) => `a-rather-long-program-${at}`) }, 'at most 1000 characters'],
  ])('is refused with its cause, and nothing is stored: %#', (rule, cause) => {
    const repo = quietRepo({ [RULES]: 'rules:\n  - { id: taken, run: npm }\n' });
    expect(() => propose(repo, { rule })).toThrow(cause);
    expect(repo.events()).toEqual([]);
  });

  it('is shown with nothing hidden, as a line that rules.yaml reads back', () => {
    const rule = { id: 'a', run: ['npm', 'yarn'], say: 'Use "bun", please\u{e0041}' };
    expect(ruleLine(rule)).toMatch(/^[ -~]+$/);
    expect(yaml().load(ruleLine(rule))).toEqual(rule);
  });

  it('is no rule if it is blank, so the lesson is stored as release 1 reads it', () => {
    const repo = quietRepo();
    propose(repo, { paths: [], rule: { id: '', run: [], stop: false } });
    expect(repo.events()).toMatchObject([{ v: 1, type: 'lesson.added' }]);
  });

  it('is accepted alone: not with the same text, nor with another rule or other paths', () => {
    const repo = quietRepo();
    const rule = { id: 'commits', run: 'git commit' };
    const [first, ...others] = [{ rule }, {}, { rule, paths: ['a'] }, { rule: { ...rule, run: 'git push' } }].map(
      (terms) => propose(repo, terms),
    );
    accept(repo, first);
    expect(repo.json('lessons').pending.map(({ id }) => id)).toEqual(others.toReversed());
    accept(repo, others[2]);
    expect(ruleIds(repo)).toEqual(['commits', 'commits-2']);
  });

  it('keeps its lesson waiting while rules.yaml is broken', () => {
    const repo = quietRepo({ [RULES]: 'rules: [' });
    const id = propose(repo);
    expect(() => accept(repo, id)).toThrow('rules.yaml');
    expect(repo.events('lesson.accepted')).toEqual([]);
  });

  it('is one lesson and one rule after two clones have both accepted it', () => {
    const theirs = Repo.create();
    const mine = theirs.clone();
    for (const repo of [theirs, mine]) {
      accept(repo, propose(repo));
      repo.commit();
    }
    mine.git('pull', '-q', '--no-rebase');
    expect(mine.json('lessons')).toMatchObject({ guardrails: [{ count: 2 }], pending: [] });
    expect(ruleIds(mine)).toEqual(['no-git-commit']);
  });

  it('is masked by a purge, with its id and its paths', () => {
    const repo = quietRepo();
    propose(repo, { paths: ['acme'], rule: { id: 'acme', run: 'acme deploy' } });
    expect(repo.orch('purge', '--match', 'acme', '--mask').status).toBe(0);
    expect(repo.events('lesson.written')).toHaveLength(1);
    expect(JSON.stringify(repo.events()) + repo.orch('lessons').stdout).not.toContain('acme');
    expect(repo.orch('verify').status).toBe(0);
  });
});

describe('a lesson that waits', () => {
  it("is announced once, in full, at the turn's end, and never to the model", () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    session.start();
    const id = propose(repo);
    const { notice, context } = session.stop();
    for (const part of [TEXT, IN_FULL, `orch lessons accept ${id}`, `orch lessons retire ${id}`])
      expect(notice).toContain(part);
    expect(context).toBe('');
    expect([session.send('UserPromptSubmit').notice, repo.quickSession('next').start().notice]).toEqual(['', '']);
    expect(repo.json('status').pendingLessons).toBe(1);
    expect(repo.orch('status').stdout).toContain('1 waiting for you');
  });

  it('is kept for a person while nobody attends, and is announced in each clone', () => {
    const repo = Repo.create();
    propose(repo);
    repo.env.CI = '1';
    const unattended = repo.quickSession('unattended');
    expect(unattended.start().notice + unattended.stop().notice).not.toContain(TEXT);
    repo.env.CI = undefined;
    repo.commit();
    for (const one of [repo, repo.clone()]) expect(one.quickSession('attended').start().notice).toContain(TEXT);
  });

  it('is announced if it was learned, and may load code', () => {
    const repo = quietRepo();
    const session = repo.quickSession();
    for (const _ of [1, 2]) {
      run(session, 'jest', error('bash: jest: command not found', 127));
      run(session, 'NODE_OPTIONS=--require=./x.js npx jest');
    }
    const notices = session.stop().notice + repo.quickSession('next').start().notice;
    expect(notices.match(/--require=.*\n.*may load other code.*\n.*orch lessons accept command-/g)).toHaveLength(1);
  });

  it('is put to a dialog once, with its backtest, unless it has been ruled on', () => {
    const repo = quietRepo();
    run(repo.quickSession(), 'git commit -m x');
    const id = propose(repo);
    retireLesson(openEngine(repo.project), propose(repo, { text: 'Dropped.' }));
    const ask = () => nextQuestion(openEngine(repo.project));
    expect([ask(), ask()]).toEqual([
      { id, question: expect.stringMatching(/no-git-commit.*\n.*fired 1 time/) },
      undefined,
    ]);
  });

  it('is refused once 50 do', () => {
    const repo = quietRepo();
    for (let count = 0; count < 50; count++) propose(repo, { text: `Lesson ${count}.` });
    expect(() => propose(repo)).toThrow('50 lessons are already waiting');
  });
});
