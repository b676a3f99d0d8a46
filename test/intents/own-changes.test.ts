import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { FILES, governed, sh, working } from './support.js';

const FILE = 'shared.txt';
const OUTSIDE = 'billing/b.txt';
const SCRIPTS = { 'gen.sh': 'for file; do mkdir -p "$(dirname "$file")"; echo made >> "$file"; done\n' };
const append = (repo: Repo, file: string) => repo.write(file, `${repo.read(file)}a person's\n`);

describe("a change that came during the agent's own command", () => {
  function reader() {
    const repo = Repo.create({ ...FILES, ...SCRIPTS });
    const session = working(repo);
    session.read(FILE);
    return { repo, session, generate: () => sh(repo, session, `sh gen.sh ${FILE}`) };
  }

  it.each([`git restore ${FILE}`, `git checkout -- ${FILE}`, `git checkout ${FILE}`, `echo x > ${FILE}`, `rm ${FILE}`])(
    'may be discarded by `%s`',
    (line) => {
      const { repo, session, generate } = reader();
      generate();
      generate();
      expect(sh(repo, session, line).reason).toBeUndefined();
    },
  );

  it('may be overwritten after npm, a pull, a stash and a command that failed', () => {
    const { repo, session } = reader();
    session.write('package.json', '{"name":"a"}');
    sh(repo, session, 'npm pkg set version=1.0.0');
    expect(repo.read('package.json')).toContain('1.0.0');
    expect(session.write('package.json', '{}').reason).toBeUndefined();
    const clone = repo.clone();
    clone.write(FILE, 'pulled\n');
    clone.commit();
    for (const line of [`git pull -q ${clone.root}`, `sh gen.sh ${FILE}; false`, 'git stash']) {
      const before = repo.read(FILE);
      sh(repo, session, line);
      expect(repo.read(FILE), line).not.toBe(before);
      expect(session.write(FILE, line).reason, line).toBeUndefined();
    }
  });

  type Scene = ReturnType<typeof reader>;
  it.each<[string, (scene: Scene) => unknown]>([
    ["a person's edit before it", ({ repo, generate }) => [append(repo, FILE), generate()]],
    ["a person's edit after it", ({ repo, generate }) => [generate(), append(repo, FILE)]],
    ["a person's edit between two", ({ repo, generate }) => [generate(), append(repo, FILE), generate()]],
    [
      "a person's edit before it, where the host gives a diff",
      ({ repo, session }) => {
        append(repo, FILE);
        session.call('Bash', { command: 'make' }, () => {
          repo.run('sh', ['gen.sh', FILE]);
          return { stdout: '', bashEditDiff: { changedFiles: [repo.path(FILE)] } };
        });
      },
    ],
    [
      "a person's edit that it stashed and popped",
      ({ repo, session }) => [append(repo, FILE), sh(repo, session, 'git stash'), sh(repo, session, 'git stash pop')],
    ],
    [
      "another session's edit meanwhile",
      ({ repo, session }) => session.shell('make', () => working(repo, undefined, 'other').edit(FILE, 'one', '1')),
    ],
    [
      "another session's command meanwhile",
      ({ repo, session }) =>
        session.shell('make', () => sh(repo, working(repo, undefined, 'other'), `sh gen.sh ${FILE}`)),
    ],
  ])('does not cover %s', (_, arrange) => {
    const scene = reader();
    arrange(scene);
    expect(scene.session.write(FILE, 'mine').reason).toContain('Read it again');
    expect(sh(scene.repo, scene.session, `git restore ${FILE}`).decision).toBe('deny');
  });
});

describe("a subagent's edit", () => {
  function parent(finished: boolean) {
    const repo = Repo.create(FILES);
    const session = working(repo);
    session.read(FILE);
    const subagent = session.subagent('a1');
    subagent.edit(FILE, 'one', '1');
    if (finished) subagent.send('SubagentStop');
    return { repo, session };
  }

  it.each([`git mv ${FILE} moved`, `mv ${FILE} auth`, `sed -i s/two/2/ ${FILE}`, `echo x >> ${FILE}`])(
    'may be followed by `%s` once it has finished',
    (line) => {
      const decisions = [true, false].map(parent).map(({ repo, session }) => sh(repo, session, line).decision);
      expect(decisions).toEqual([undefined, 'deny']);
    },
  );

  it('is not discarded unseen, even after an edit on top of it', () => {
    const { repo, session } = parent(true);
    expect(session.edit(FILE, 'two', '2').reason).toBeUndefined();
    for (const line of [`rm ${FILE}`, `git restore ${FILE}`, `echo x > ${FILE}`, `mv auth/a.txt ${FILE}`])
      expect(sh(repo, session, line).reason, line).toContain('subagent a1');
  });
});

describe('outside the scope', () => {
  function scoped() {
    const repo = governed(SCRIPTS);
    const session = working(repo, 'AUTH');
    return { repo, session, run: (line: string) => sh(repo, session, line) };
  }
  const UNDOING = [
    `git checkout -- ${OUTSIDE}`,
    `git checkout ${OUTSIDE}`,
    `git checkout HEAD ${OUTSIDE}`,
    'git restore billing',
  ];

  it.each(UNDOING)("`%s` undoes the agent's own change, and no person's", (line) => {
    const { repo, run } = scoped();
    const generate = () => run(`sh gen.sh ${OUTSIDE}`);
    const person = () => append(repo, OUTSIDE);
    generate();
    generate();
    expect(run(line).reason).toBeUndefined();
    expect(repo.read(OUTSIDE)).toBe(FILES[OUTSIDE]);
    const popped = () => ['git stash', 'sh gen.sh', 'git stash pop'].map(run);
    for (const steps of [
      [person],
      [person, generate],
      [generate, person],
      [generate, person, generate],
      [person, popped],
    ]) {
      for (const step of steps) step();
      expect(run(line).reason, steps.map(({ name }) => name).join()).toContain('outside the scope');
      repo.git('restore', OUTSIDE);
    }
  });

  it('an agent removes what its command made, and nothing else', () => {
    const { repo, run } = scoped();
    repo.write('notes', "a person's");
    run(`sh gen.sh notes out/a out/b/c ${OUTSIDE}`);
    for (const line of ['rm notes', `rm ${OUTSIDE}`, 'mv out/a auth', 'echo x > out/a'])
      expect(run(line).decision, line).toBe('deny');
    expect(run('rm -r out').reason).toBeUndefined();
  });

  it('an agent undoes an edit that it made under another intent', () => {
    const { session, run } = scoped();
    session.select('BILL');
    session.edit(OUTSIDE, 'one', '1');
    session.select('AUTH');
    expect(run(`git restore ${OUTSIDE}`).reason).toBeUndefined();
  });

  it('a command that would change nothing passes', () => {
    const { run } = scoped();
    const lines = [
      'rm -f billing/none',
      'rm -rf nowhere billing/*.none',
      'mkdir -p billing',
      'sed -i s/a/b/ billing/*.none',
      'cp auth/*.none billing/',
      'mv auth/*.none billing',
      `git restore ${OUTSIDE} docs/d.txt auth/keys/k.txt gen.sh`,
      'git restore *',
      "git checkout HEAD -- billing '*.none'",
    ];
    expect(lines.filter((line) => run(line).decision)).toEqual([]);
  });

  it('a denial names only what would change', () => {
    const { repo, run } = scoped();
    append(repo, 'docs/d.txt');
    run(`git restore ${OUTSIDE} auth/keys/k.txt gen.sh docs/d.txt`);
    run('rm -f billing/none docs/d.txt');
    expect(repo.events('tool.refused').map(({ files }) => files)).toEqual([['docs/d.txt'], ['docs/d.txt']]);
  });

  describe.each([
    ['git rebase other', 'git rebase --continue'],
    ['git merge other', 'git commit --no-edit'],
    ['git cherry-pick other', 'git cherry-pick --continue'],
    ['git revert --no-edit other', 'git revert --continue'],
    ['git stash pop', 'true'],
  ])('after `%s` meets a conflict', (start, finish) => {
    function conflicted() {
      const repo = governed(SCRIPTS);
      Object.assign(repo.env, { GIT_AUTHOR_DATE: '2020-01-01T00:00:00Z' });
      const change = (text: string) => `echo ${text} > ${OUTSIDE}`;
      const history = `git switch -c other; ${change('other')}; echo 2 > docs/d.txt; git commit -am other; git switch main
        ${change('stashed')}; echo 2 > docs/d.txt; git stash; ${change('main')}; git commit -am main`;
      repo.run('bash', ['-c', history]);
      delete repo.env.GIT_AUTHOR_DATE;
      const session = working(repo, 'AUTH');
      sh(repo, session, start);
      expect(repo.read(OUTSIDE)).toContain('<<<<<<<');
      return { repo, session };
    }

    it('the agent resolves it, and the scan is quiet', () => {
      const { repo, session } = conflicted();
      const replies = [
        session.edit(OUTSIDE, '=======', ''),
        session.write(OUTSIDE, 'both\n'),
        ...[`git checkout --theirs ${OUTSIDE}`, `git checkout --ours -- ${OUTSIDE}`, `sh gen.sh ${OUTSIDE}`].map(
          (line) => sh(repo, session, line),
        ),
      ];
      expect(replies.flatMap(({ reason }) => reason ?? [])).toEqual([]);
      expect(session.write('docs/d.txt', 'x').decision).toBe('deny');
      sh(repo, session, `git add ${OUTSIDE} && ${finish}`);
      expect(session.stop().notice).not.toContain('outside the scope');
      expect(session.write(OUTSIDE, 'later\n').reason).toContain('outside the scope');
    });

    it('the scan still reports another change, and the file may be removed', () => {
      const { repo, session } = conflicted();
      sh(repo, session, 'sh gen.sh docs/stray');
      expect(session.stop().notice).toContain('turn: docs/stray, outside');
      expect(sh(repo, session, `git rm ${OUTSIDE}`).reason).toBeUndefined();
    });
  });
});
