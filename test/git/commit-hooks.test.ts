/** Commands that run inside git's hooks, where variables name the repository and a temporary index. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Agent, segmentsOf, TRACE } from '../store/git-support.js';
import { Repo } from '../support/repo.js';
import { installHook, linkedWorkTree, repository, save, sh } from './support.js';

const COMMITS = ['git commit -qam x', 'git commit -qm x a', 'git add a && git commit -qm x'];
const agentIn = (repo: Repo) => new Agent(repo, 'session-1', { quick: true });
const fromHome = (repo: Repo, file: string) => JSON.parse(readFileSync(join(repo.home, file), 'utf8'));

describe.each([
  ['the main work tree', (top: Repo) => top, COMMITS],
  ['a linked work tree', (top: Repo) => linkedWorkTree(top), COMMITS],
  ['a work tree that is named', (top: Repo) => top, ['git --git-dir=.git --work-tree=. commit -qam x']],
])('from a subfolder of %s', (_, open, commits) => {
  it.each(commits)('verify and check see an edited segment under "%s"', (commit) => {
    const top = repository({ project: 'web' });
    const tree = open(top);
    const web = new Repo(tree.path('web'), top.home);
    agentIn(web).run('ls');
    tree.commit();
    // Without its last line a segment is still sound, so only git can tell.
    sh(web, `sed -i.old '$d' ${segmentsOf(web)[0]} && rm ${segmentsOf(web)[0]}.old && echo x >> ../a`);
    installHook(top, 'pre-commit', 'cd web; orch verify --json > ~/verify; orch check --json > ~/check; true');
    sh(tree, commit);
    expect(fromHome(top, 'verify').problems).toMatchObject([{ kind: 'rewritten' }]);
    expect(fromHome(top, 'check').findings).toMatchObject([{ kind: 'ledger' }]);
    expect(tree.git('show', '--format=', '--name-only', '--', 'a')).toBe('a');
  });
});

describe('a pre-commit hook that runs replay and adds the ledger', () => {
  function waiting() {
    const agent = agentIn(repository()).run(save('b'), 'git log');
    expect(agent.repo.json('status').waiting).toBeGreaterThan(0);
    sh(agent.repo, 'echo x >> a');
    return agent;
  }

  it.each(COMMITS)('commits the events that waited, under "%s"', (commit) => {
    const agent = waiting();
    installHook(agent.repo, 'pre-commit', 'orch replay && git add .orchestration');
    sh(agent.repo, commit);
    expect(agent.missingFrom(agent.repo.clone())).toEqual([]);
    agent.run('ls', 'git add -A');
    expect([agent.missingFrom(), agent.repo.json('verify').findings]).toEqual([[], 0]);
  });

  it('loses nothing when the commit then fails', () => {
    const agent = waiting();
    installHook(agent.repo, 'pre-commit', 'orch replay && git add .orchestration; false');
    sh(agent.repo, '! git commit -qam x');
    agent.run('git add -A && git commit -qnm x');
    expect(agent.repo.clone().events('tool.completed')).toHaveLength(2);
    expect([agent.missingFrom(), agent.repo.json('verify').problems]).toEqual([[], []]);
  });
});

describe.each(['../scratch-index', '$HOME/scratch-index'])('with the index %s', (index) => {
  it('committed segments are not taken for untracked ones, and that index is not written', () => {
    const agent = agentIn(repository()).run(save('b'), save('c'));
    const { repo } = agent;
    const inside = new Repo(repo.root, repo.home);
    inside.env.GIT_INDEX_FILE = index.replace('$HOME', repo.home);
    inside.git('add', 'a');
    const before = inside.git('ls-files', '--stage');
    inside.session('other').shell('git add a');
    expect(repo.git('diff', '--name-only')).toBe('');
    expect(inside.git('ls-files', '--stage')).toBe(before);
  });

  it('a segment that it names is never added to', () => {
    const repo = repository();
    repo.env.GIT_INDEX_FILE = index.replace('$HOME', repo.home);
    const agent = new Agent(repo).run('git read-tree HEAD');
    repo.git('add', TRACE);
    agent.run('ls');
    expect([repo.git('diff', '--name-only'), agent.missingFrom()]).toEqual(['', []]);
  });
});

it.each(['git commit -qam x', 'git commit -qm x a'])('pack does not stage into the index of "%s"', (commit) => {
  const { repo } = agentIn(repository()).run(save('b'));
  const segments = segmentsOf(repo);
  installHook(repo, 'pre-commit', 'orch pack --before now');
  expect(() => sh(repo, `echo x >> a && ${commit}`)).toThrow('temporary index');
  expect(segmentsOf(repo)).toEqual(segments);
});

describe.each([
  ['the main work tree', (top: Repo) => top],
  ['a linked work tree', (top: Repo) => linkedWorkTree(top)],
])('a hook of %s', (_, open) => {
  it('does not pass its repository or index on to another one', () => {
    const [top, other] = [repository(), agentIn(repository()).run(save('b')).repo];
    const tree = open(top);
    installHook(top, 'pre-commit', `cd ${other.root} && orch pack --before now`);
    sh(tree, 'echo x >> a && git commit -qam x');
    expect(tree.git('show', '--format=', '--name-only')).toBe('a');
    expect(other.git('diff', '--cached', '--name-only')).toContain('/packs/');
  });
});

it("a submodule is listed by its own index, so a pass holds in its parent's hook", () => {
  const repo = repository();
  const inner = repository();
  sh(inner, 'echo kept > .gitignore && echo kept > kept && git add -f . && git commit -qm kept');
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner.root, 'inner');
  repo.commit();
  const session = repo.quickSession();
  session.write('a', 'changed\n');
  session.shell('npm test');
  installHook(repo, 'pre-commit', 'orch check --json > ~/check');
  sh(repo, 'git commit -qam x');
  expect(fromHome(repo, 'check')).toMatchObject({ ok: true, warnings: [] });
});
