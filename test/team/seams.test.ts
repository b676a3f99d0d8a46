import { describe, expect, it } from 'vitest';
import { governed, sh, working } from '../intents/support.js';
import { who, workTree } from './support.js';

const SCRIPT = { 'gen.sh': 'echo made >> "$1"\n' };

describe('the collision lesson', () => {
  function afterTwo(command: string) {
    const repo = governed();
    const [ann, bob] = [working(repo, 'AUTH', 'ann'), working(repo, 'BILL', 'bob')];
    bob.read('shared.txt');
    ann.edit('shared.txt', 'one', 'ann');
    for (const _ of [1, 2]) expect(sh(repo, bob, command).decision).toBe('deny');
    repo.orch('replay');
    return repo.read('.orchestration/lessons/CLAUDE.md');
  }

  it.each(['git reset --hard', 'git stash', 'git restore .', 'git checkout -- shared.txt'])(
    'is not drawn from a refused `%s`',
    (command) => expect(afterTwo(command)).not.toContain('keeps changing'),
  );

  it('is drawn from a stale write in the shell', () => {
    expect(afterTwo('echo bob > shared.txt && git diff')).toContain('`shared.txt` keeps changing');
  });
});

describe("a script's change", () => {
  it.each([
    ['in the same turn', false],
    ['in a later turn', true],
  ])('is no change once the agent has restored the file %s', (_, stops) => {
    const repo = governed(SCRIPT);
    const tree = workTree(repo, 'tokens');
    const ann = working(tree, 'AUTH', 'ann');
    sh(tree, ann, 'sh gen.sh shared.txt');
    if (stops) {
      ann.stop();
      expect(tree.json('brief', 'ann').files).toEqual(['shared.txt']);
      ann.prompt('undo that');
    }
    expect(sh(tree, ann, 'git checkout -- shared.txt').decision).toBeUndefined();
    expect(who(repo)[0].files).toEqual([]);
    expect(tree.json('brief', 'ann').files).toEqual([]);
    expect(working(repo, 'BILL', 'bob').edit('shared.txt', 'one', 'bob').context).not.toContain('also changed');
  });

  it('is listed before the turn ends, for its own session alone, until the agent removes the file', () => {
    const repo = governed(SCRIPT);
    const [ann, bob] = [working(repo, 'AUTH', 'ann'), working(repo, 'BILL', 'bob')];
    const filesOf = (id: string) => who(repo).find(({ session }) => session === id)?.files;
    sh(repo, bob, 'sh gen.sh /dev/null');
    sh(repo, ann, 'sh gen.sh auth/new.txt');
    expect([filesOf('ann'), filesOf('bob')]).toEqual([['auth/new.txt'], []]);
    expect(repo.json('brief', 'ann').files).toEqual(['auth/new.txt']);
    sh(repo, ann, 'rm auth/new.txt auth/a.txt');
    sh(repo, ann, 'rm -f auth/missing.txt');
    expect(filesOf('ann')).toEqual(['auth/a.txt']);
    expect(repo.json('brief', 'ann').files).toEqual(['auth/a.txt']);
  });

  it('leaves a committed change standing when it is restored', () => {
    const repo = governed(SCRIPT);
    const ann = working(repo, 'AUTH', 'ann');
    ann.edit('shared.txt', 'one', 'ann');
    repo.commit();
    sh(repo, ann, 'sh gen.sh shared.txt');
    sh(repo, ann, 'git restore shared.txt');
    expect(who(repo)[0].files).toEqual(['shared.txt']);
  });
});

describe('orch check', () => {
  const scopeFindings = (repo: ReturnType<typeof governed>) =>
    JSON.parse(repo.orch('check', 'main..HEAD', '--json').stdout).findings.filter(({ kind }) => kind === 'scope');

  it('passes a conflict that was resolved outside the scope, and no later change to that file', () => {
    const repo = governed();
    const history = `git switch -c other; echo other > docs/d.txt; git commit -am other; git switch main
      echo main > docs/d.txt; git commit -am main; git switch other`;
    repo.run('bash', ['-c', history]);
    const ann = working(repo, 'AUTH', 'ann');
    sh(repo, ann, 'git rebase main');
    expect(ann.write('docs/d.txt', 'both\n').decision).toBeUndefined();
    sh(repo, ann, 'git add docs && GIT_EDITOR=true git rebase --continue');
    repo.orch('replay');
    repo.commit();
    expect(scopeFindings(repo)).toEqual([]);

    repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
    ann.write('docs/d.txt', 'more\n');
    repo.commit();
    expect(scopeFindings(repo)).toHaveLength(1);
  });
});
