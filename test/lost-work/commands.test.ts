import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { governed, sh, working } from '../intents/support.js';
import { Repo, scratch } from '../support/repo.js';

const TRACKED = ['edited', 'staged', 'deleted', 'sub/edited', 'mine', 'sub/mine [1]', 'clean'];
const THEIRS = ['edited', 'staged', 'deleted', 'sub/edited', 'added', 'loose', 'fresh/loose', 'sub/loose', 'kept.log'];

/** No `orch init`: the folder is all that a hook needs. */
function plain() {
  const repo = new Repo(`${scratch()}/project`);
  repo.git('init', '-qb', 'main');
  for (const file of TRACKED) repo.write(file, 'old\n');
  repo.write('.gitignore', '*.log\n.orchestration\n');
  repo.configure({});
  repo.commit();
  repo.git('branch', 'other');
  return { repo, me: working(repo, undefined, 'me'), they: working(repo, undefined, 'they') };
}

/** The other session has a change of every kind, and this one has some of its own. */
function busy() {
  const { repo, me, they } = plain();
  for (const file of THEIRS) file === 'deleted' ? sh(repo, they, 'rm deleted') : they.write(file, 'theirs\n');
  repo.git('add', 'staged', 'added');
  for (const file of ['mine', 'sub/mine [1]', 'my-loose']) me.write(file, 'mine\n');
  return { repo, me, they };
}

const contentOf = (repo: Repo, file: string) => (existsSync(repo.path(file)) ? repo.read(file) : undefined);
const lost = (repo: Repo) =>
  THEIRS.filter((file) => contentOf(repo, file) !== (file === 'deleted' ? undefined : 'theirs\n'));
const ask = (session, command: string) => session.shell(command, () => ({ status: 1 }));

const TAKING = `git reset --hard
git reset -q --hard other
git reset --merge
git checkout -f
git checkout -f other
git checkout -fb new
git checkout .
git checkout edited mine
git checkout HEAD -- .
git checkout other sub
git checkout -- '*ed'
git checkout -- *ed
git switch -f other
git switch --discard-changes other
git restore .
git restore -SW .
git restore --source HEAD :/ ':!sub'
git clean -f
git clean -fd
git clean -xdf
git clean -fX
git clean -fd -e fresh
git clean -f fresh
git stash
git stash -m 'a b'
git stash save -u work
git stash -a
git stash push --keep-index
git stash --staged
git stash push -u sub
git stash -- edited
git rm -f edited
git rm -rf sub
git read-tree -u --reset HEAD
git checkout-index -af
git -C sub reset --hard
git -C sub checkout .
cd sub && git clean -f
sh -c 'cd sub; git restore .'
git add -A && git reset --hard
git reset -q && git clean -fd
git commit -qm x && git reset --hard
git commit -qam x && git reset --hard HEAD~1
git commit -qam x && git clean -fd`.split('\n');

const SPARING = `git reset
git reset --keep
git reset --soft other
git checkout other
git checkout -b new
git checkout -- mine staged
git restore --staged .
git clean -nfd
git clean -d
git clean -f my-loose
git stash list
git stash create
git stash push mine
git rm -f --cached edited
git rm -f mine
git checkout-index -f mine
git merge --abort
git merge other
git commit -qam x && git reset --hard
git add -A && git commit -qm x && git stash -u
git add -A && git clean -fd
echo git reset --hard`.split('\n');

describe('beside a session with changes of every kind', () => {
  it.each(TAKING)('`%s` is denied for just the files that git then takes, and the narrower command works', (line) => {
    const { repo, me } = busy();
    const { reason = '' } = ask(me, line);
    expect(reason).toContain('(claude session they)');
    const named = repo.events('tool.refused')[0].files.toSorted();
    const narrower = /only your own changes, run: (.*)/.exec(reason)?.[1];
    if (narrower) {
      const before = repo.git('status', '--porcelain');
      expect(sh(repo, me, narrower).decision).toBeUndefined();
      expect(repo.git('status', '--porcelain')).not.toBe(before);
      expect(lost(repo)).toEqual([]);
    }
    repo.run('bash', ['-c', line]);
    expect(named).toEqual(lost(repo).sort());
  });

  it.each(SPARING)('`%s` passes, and git takes nothing', (line) => {
    const { repo, me } = busy();
    expect(sh(repo, me, line).reason).toBeUndefined();
    expect(lost(repo)).toEqual([]);
  });

  it('gives a command for where the shell is', () => {
    const { repo, me } = busy();
    const call = { tool_name: 'Bash', tool_input: { command: 'git reset --hard' }, tool_use_id: 'toolu_1' };
    expect(me.send('PreToolUse', { ...call, cwd: repo.path('sub') }).reason).toContain(
      "run: git --literal-pathspecs restore --staged --worktree -- ../mine 'mine [1]'",
    );
  });

  it.each(['git pull --autostash', 'git rebase --autostash other', 'git -c merge.autoStash=true merge other'])(
    '`%s` would hide them',
    (line) => expect(ask(busy().me, line).reason).toMatch(/would hide.*edited.*--no-autostash/s),
  );

  it('knows of an autostash from the settings', () => {
    const { repo, me } = busy();
    repo.git('config', 'rebase.autoStash', 'true');
    const lines = ['git pull --rebase', 'git pull', 'git rebase --no-autostash other'];
    expect(lines.map((line) => ask(me, line).decision)).toEqual(['deny', undefined, undefined]);
  });

  it('has a switch of its own', () => {
    const { repo, me } = busy();
    repo.configure({ middleware: { 'stale-write': { enabled: false }, provenance: { enabled: false } } });
    expect(ask(me, 'git reset --hard').decision).toBe('deny');
    repo.configure({ middleware: { 'lost-work': { enabled: false } } });
    expect(ask(me, 'git reset --hard').decision).toBeUndefined();
  });
});

describe('whose changes they are', () => {
  const GENERATE = 'node -e "fs.appendFileSync(process.argv[1], process.pid + String())"';
  type Scene = ReturnType<typeof plain>;
  const edit = (session) => session.read('edited') && session.edit('edited', '\n', ` ${session.id}\n`);
  const run = ({ repo }: Scene, session, line: string) => expect(sh(repo, session, line).reason).toBeUndefined();

  const PROTECTED: Record<string, (scene: Scene) => unknown> = {
    "their subagent's": ({ they }) => edit(they.subagent('a1')),
    "their program's, in a file that they never read": (scene) => run(scene, scene.they, `${GENERATE} edited`),
    "their program's, then mine": (scene) => [run(scene, scene.they, `${GENERATE} edited`), edit(scene.me)],
    'theirs, then many of mine': ({ me, they }) => [edit(they), ...Array.from({ length: 20 }, () => edit(me))],
    'mine, then theirs': ({ me, they }) => [edit(me), edit(they)],
    "theirs, then a person's": ({ repo, they }) => [edit(they), repo.write('edited', `${repo.read('edited')}x`)],
    'theirs, stashed and popped': (scene) => [edit(scene.they), run(scene, scene.they, 'git stash; git stash pop')],
    'theirs after a commit of theirs': ({ repo, they }) => [edit(they), repo.commit(), edit(they)],
    'theirs, made while my command ran': ({ me, they }) => me.shell('make', () => edit(they)),
  };
  const FREE: Record<string, (scene: Scene) => unknown> = {
    "mine and my subagent's": ({ me }) => [edit(me), edit(me.subagent('a1'))],
    "a person's, in a file that they read": ({ repo, they }) => [they.read('edited'), repo.write('edited', 'x')],
    'mine, made while their command ran': ({ me, they }) => they.shell('make', () => edit(me)),
    "my program's, run while their command ran": (scene) =>
      scene.they.shell('make', () => sh(scene.repo, scene.me, `${GENERATE} edited`)),
    'theirs, committed, then mine': ({ repo, me, they }) => [edit(they), repo.commit(), edit(me)],
    "theirs, committed, then a person's": ({ repo, they }) => [edit(they), repo.commit(), repo.write('edited', 'x')],
    'theirs, undone, then mine': ({ repo, me, they }) => [edit(they), repo.git('restore', '.'), edit(me)],
    "theirs, reset by them, then my program's": (scene) => [
      edit(scene.they),
      run(scene, scene.they, 'git reset --hard'),
      run(scene, scene.me, `${GENERATE} edited`),
    ],
    "an ended session's": ({ they }) => [edit(they), they.send('SessionEnd')],
    'theirs, untracked': ({ they }) => they.write('loose', 'x'),
  };

  it.each(Object.entries({ ...PROTECTED, ...FREE }))('%s', (name, arrange) => {
    const scene = plain();
    arrange(scene);
    expect(scene.repo.git('status', '--porcelain')).not.toBe('');
    expect(ask(scene.me, 'git reset --hard').decision).toBe(name in PROTECTED ? 'deny' : undefined);
  });

  it('lets me restore my edit on top of their staged one', () => {
    const { repo, me, they } = plain();
    edit(they);
    repo.git('add', 'edited');
    edit(me);
    expect(sh(repo, me, 'git restore edited').reason).toBeUndefined();
    expect(repo.read('edited')).toBe('old they\n');
  });
});

it.each([
  ['merge', 'merge other', 'staged'],
  ['cherry-pick', 'cherry-pick other', 'staged'],
  ['rebase', 'rebase other', 'edited, staged'],
])('aborts my own %s, unless that takes what they have changed since', (verb, start, files) => {
  const { repo, me, they } = plain();
  repo.run('bash', [
    '-c',
    'git switch other; echo 1 >mine; git commit -am 1; git switch main; echo 2 >mine; git commit -am 2',
  ]);
  sh(repo, me, `git ${start}`);
  expect(ask(me, `git ${verb} --abort`).reason).toBeUndefined();
  for (const file of ['edited', 'staged']) they.write(file, 'theirs\n');
  repo.git('add', 'staged');
  expect(ask(me, `git ${verb} --abort`).reason).toContain(`session: ${files} (`);
  repo.git(verb, '--abort');
  expect(['edited', 'staged'].filter((file) => repo.read(file) === 'old\n').join(', ')).toBe(files);
});

it('leaves another work tree out of it, unless the command goes there', () => {
  const repo = governed();
  const tree = new Repo(`${scratch()}/second`);
  repo.git('worktree', 'add', '-q', tree.root);
  working(tree, 'BILL', 'they').edit('billing/b.txt', 'one', '1');
  const me = working(repo, 'AUTH', 'me');
  expect(ask(me, 'git reset --hard').reason).toBeUndefined();
  for (const line of [
    `git -C ${tree.root} checkout .`,
    `git worktree remove -f ${tree.root}`,
    'git worktree remove --force second',
  ])
    expect(ask(me, line).reason, line).toContain('billing/b.txt (claude session they, intent BILL)');
  expect(repo.events('tool.refused')[0]).toMatchObject({
    v: 1,
    reason: 'stale',
    otherSession: 'they',
    otherIntent: 'BILL',
  });
});

it('knows that a twice forced clean removes a work tree inside this one', () => {
  const repo = governed();
  const tree = new Repo(repo.path('build/tree'));
  repo.git('worktree', 'add', '-q', tree.root);
  working(tree, 'BILL', 'they').edit('billing/b.txt', 'one', '1');
  const me = working(repo, 'AUTH', 'me');
  expect(ask(me, 'git clean -ffdx build').reason).toContain('billing/b.txt');
  expect(sh(repo, me, 'git clean -fdx build').reason).toBeUndefined();
  expect(tree.read('billing/b.txt')).toContain('1');
});

it('follows git into submodules', () => {
  const { repo, me, they } = plain();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', plain().repo.root, 'lib');
  repo.commit();
  they.write('lib/edited', 'theirs\n');
  const taking = [
    'git submodule update -f',
    'git submodule deinit -f lib',
    "git submodule foreach 'git stash'",
    'git -C lib stash',
  ];
  for (const line of taking) expect(ask(me, line).decision, line).toBe('deny');
  for (const line of ['git reset --hard', 'git submodule update']) expect(ask(me, line).decision, line).toBeUndefined();
});
