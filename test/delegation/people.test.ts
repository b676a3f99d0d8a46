import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { pathWith, startServer, viaServer } from '../served/support.js';
import { exampleRepo, started, untilTold } from '../support/examples.js';
import { actAs, cloneFor, pull, withoutIdentity } from '../support/people.js';
import type { Repo } from '../support/repo.js';

const [ADA, BOB] = ['ada@lovelace.invalid', 'bob@kahn.invalid'];
let sessions = 0;

function team() {
  const origin = exampleRepo();
  return { ada: cloneFor(origin, ADA), bob: cloneFor(origin, BOB) };
}

function asked(repo: Repo) {
  const session = started(repo, `session-${sessions++}`);
  expect(untilTold(session)?.context).toContain('AskUserQuestion(');
  return session;
}

/** What a new session's exploration leads to. */
function meets(repo: Repo, session = started(repo, `session-${sessions++}`)) {
  const context = untilTold(session)?.context;
  return context ? (context.includes('AskUserQuestion(') ? 'question' : 'delegation') : 'silence';
}

describe('Always and Never', () => {
  it("are each person's after a merge, in every clone of theirs, with one digest for all", () => {
    const { ada, bob } = team();
    asked(ada).ask('Always');
    expect(asked(bob).ask('Never').notice).toContain('never delegate exploration for you');
    pull(ada, bob);
    const clones = [` ${ADA.toUpperCase()}`, BOB, 'cy@new.invalid'].map((one) => cloneFor(ada, one, '--depth', '1'));
    const replays = clones.map((clone) => clone.json('replay'));
    expect(replays.map(({ preferences }) => preferences)).toEqual([
      { exploration: 'always' },
      { exploration: 'never' },
      {},
    ]);
    expect(new Set(replays.map(({ digest }) => digest)).size).toBe(1);
    expect(new Set(clones.map((clone) => clone.read('.orchestration/lessons/CLAUDE.md'))).size).toBe(1);
    expect(clones[1].json('status').preferences).toEqual({ exploration: 'never' });
    expect(clones.map((clone) => meets(clone))).toEqual(['delegation', 'silence', 'question']);
    expect(ada.events('preference.set')).toEqual([]);
    expect(ada.json('lessons').guardrails).toEqual([]);
    expect(ada.run('grep', ['-rliE', 'lovelace|kahn|Some Body', '.orchestration', '.git/orch'])).toMatchObject({
      status: 1,
      stdout: '',
    });
  });

  it.each<[string, (repo: Repo) => unknown]>([
    ['orch respond', (repo) => expect(repo.orch('respond', 'never').stdout).toContain('clear exploration --me')],
    ['the library', (repo) => openProject(repo.root).respond('never')],
  ])('are personal when given through %s', (_, answer) => {
    const repo = exampleRepo();
    asked(repo);
    repo.env.GIT_AUTHOR_EMAIL = ADA;
    actAs(repo);
    answer(repo);
    expect(openProject(repo.root).replay().preferences).toEqual({ exploration: 'never' });
    repo.env.GIT_AUTHOR_EMAIL = 'test@example.invalid';
    expect(repo.json('prefs')).toEqual({});
  });

  it("are the project's with no git identity, and say so", () => {
    const repo = withoutIdentity(exampleRepo());
    expect(asked(repo).ask('Never').notice).toContain('for everyone, since git has no identity');
    expect(repo.events('preference.set')).toMatchObject([{ pattern: 'exploration', action: 'never' }]);
    expect(repo.events('person.identified')).toEqual([]);
    repo.env.GIT_AUTHOR_EMAIL = BOB;
    expect(meets(repo)).toBe('silence');
  });

  it('count in a backtest for whoever runs it', () => {
    const repo = exampleRepo();
    repo.orch('prefs', 'set', 'exploration', 'never');
    repo.orch('prefs', 'set', 'exploration', 'always', '--me');
    meets(repo);
    expect(repo.json('backtest').suggestions).toHaveLength(1);
    repo.env.GIT_AUTHOR_EMAIL = BOB;
    expect(repo.json('backtest').suggestions).toHaveLength(0);
  });
});

describe('orch prefs --me', () => {
  it("outranks the project's until it is cleared, and the agent is told so beside the lessons", () => {
    const repo = exampleRepo();
    repo.orch('prefs', 'set', 'exploration', 'never', '--me');
    const { stdout, stderr } = repo.orch('prefs', 'set', 'exploration', 'always');
    expect(stdout).toMatch(/exploration +never \(yours; the project's is always\)/);
    expect(stderr).toContain('your own "never" still holds');
    expect(repo.quickSession('told').start().context).toContain(
      "outranks the project's lessons: never delegate exploration",
    );
    expect(meets(repo)).toBe('silence');
    expect(repo.json('prefs', 'clear', 'exploration', '--me')).toEqual({ exploration: 'always' });
    expect(repo.quickSession('untold').start().context).not.toContain('outranks');
    expect(untilTold(started(repo))?.notice).toContain(
      'as this project chose Always ("orch prefs clear exploration" undoes',
    );
  });

  it('is refused with no git identity', () => {
    const repo = withoutIdentity(exampleRepo());
    for (const words of [
      ['set', 'debugging', 'never'],
      ['clear', 'debugging'],
    ]) {
      expect(repo.orch('prefs', ...words, '--me')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('git config user.email'),
      });
    }
    expect(repo.events()).toEqual([]);
  });

  it('counts revisions for each person, so that two clones of one person agree after a merge', () => {
    const { ada, bob } = team();
    const laptop = cloneFor(ada, ADA);
    for (const action of ['never', 'always', 'always']) ada.orch('prefs', 'set', 'debugging', action, '--me');
    pull(bob, ada);
    for (const repo of [laptop, bob]) repo.orch('prefs', 'set', 'debugging', 'never', '--me');
    pull(laptop, bob);
    expect(laptop.events('preference.chosen').map(({ rev }) => rev)).toEqual([1, 2, 1, 1]);
    expect(laptop.json('prefs')).toEqual({ debugging: 'always' });
  });

  it('is shown to reviewers, outlasts masking, and goes with a purge', () => {
    const repo = exampleRepo();
    repo.orch('prefs', 'set', 'debugging', 'never', '--me');
    const [{ id, person }] = repo.events('preference.chosen');
    expect(repo.json('report').decisions).toMatchObject([
      { text: expect.stringContaining(`never delegate debugging, for person \`${person}\` alone`) },
    ]);
    expect(repo.orch('purge', '--mask', id).status).toBe(0);
    expect(repo.json('prefs')).toEqual({ debugging: 'never' });
    expect(repo.orch('purge', '--match', person).status).toBe(0);
    expect(repo.json('replay')).toMatchObject({ problems: [] });
    expect(repo.json('prefs')).toEqual({});
  });
});

it("rests after three Nos in the person's other clone, and not in a teammate's", () => {
  const { ada } = team();
  for (let round = 0; round < 3; round++) asked(ada).ask('No');
  ada.commit();
  expect([ADA, BOB].map((address) => meets(cloneFor(ada, address)))).toEqual(['silence', 'question']);
});

it("goes by the hook's identity in a running server, and starts no git for an ordinary call", async () => {
  const repo = exampleRepo();
  repo.orch('prefs', 'set', 'exploration', 'never', '--me');
  await startServer(repo, { GIT_AUTHOR_EMAIL: 'server@example.invalid' });
  const log = join(repo.home, 'git.log');
  const git = repo.run('sh', ['-c', 'command -v git']).stdout.trim();
  const [shim] = pathWith(repo, 'git', `echo "$@" >>${log}; exec ${git} "$@"`).split(':');
  const env = { PATH: `${shim}:${pathWith(repo, 'sleep', 'exec /bin/sleep 600')}` };
  const served = () => {
    const session = new ScriptedSession(repo.root, `served-${sessions++}`, (payload) =>
      viaServer(repo, payload, { env }),
    );
    session.start();
    return meets(repo, session);
  };
  const asksGit = () => existsSync(log) && readFileSync(log, 'utf8').includes('config --list');
  expect([served(), asksGit()]).toEqual(['silence', true]);
  rmSync(log);
  expect([served(), asksGit()]).toEqual(['silence', false]);
  withoutIdentity(repo).git('config', 'user.email', BOB);
  expect(served()).toBe('question');
  repo.git('config', 'user.email', 'test@example.invalid');
  expect(served()).toBe('silence');
});
