import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/open.js';
import { openEngine } from '../../src/features/index.js';
import { answerSelection } from '../../src/features/intents/briefing.js';
import { governed, sh, working } from '../intents/support.js';
import { who, workTree } from './support.js';

const ALSO = 'has also changed';

/** Ann has changed `shared.txt` on the branch `tokens`. Bob is on `main`. */
function twoTrees(options?: string[]) {
  const repo = governed();
  const tree = workTree(repo, 'tokens', options);
  const ann = working(tree, 'AUTH', 'ann');
  ann.edit('shared.txt', 'one', 'ann');
  return { repo, tree, ann, bob: working(repo, 'BILL', 'bob') };
}

type Scene = ReturnType<typeof twoTrees>;

describe('an overlap', () => {
  it('is told once to each agent, with the branch and the intent, and blocks nothing', () => {
    const { bob, ann, repo } = twoTrees();
    expect(bob.read('shared.txt').context).toBe('');
    expect(bob.edit('billing/b.txt', 'one', 'bob').context).toBe('');
    const reply = bob.edit('shared.txt', 'two', 'bob');
    expect(reply.context).toContain(`claude session ann ${ALSO} shared.txt on branch tokens, under intent AUTH.`);
    expect(repo.read('shared.txt')).toContain('bob');
    bob.start('resume');
    expect(bob.edit('shared.txt', 'three', 'again').context).not.toContain(ALSO);
    const helper = bob.subagent('helper');
    helper.read('shared.txt');
    expect(helper.edit('shared.txt', 'again', 'helper').context).toContain(ALSO);
    expect(ann.edit('shared.txt', 'two', 'more').context).toContain('on branch main, under intent BILL');
  });

  it.each<[string, (scene: Scene) => unknown, string]>([
    ['committed', ({ tree }) => tree.commit(), 'on branch tokens'],
    ['taken along to a new branch', ({ tree }) => tree.git('switch', '-qc', 'moved'), 'on branch moved'],
    ['left on its branch', ({ tree }) => [tree.commit(), tree.git('switch', '-qc', 'x', 'main')], 'on branch tokens'],
    ['deleted', ({ tree, ann }) => sh(tree, ann, 'rm shared.txt'), 'on branch tokens'],
    ['on a detached HEAD', ({ tree }) => tree.git('switch', '-q', '--detach'), 'on a detached HEAD'],
  ])('is told of a change that was %s', (_, act, where) => {
    const scene = twoTrees();
    act(scene);
    expect(sh(scene.repo, scene.bob, 'echo bob >> shared.txt').context).toContain(`${ALSO} shared.txt ${where}`);
  });

  it.each<[string, (scene: Scene) => unknown]>([
    ['the other session has ended', ({ ann }) => ann.send('SessionEnd')],
    ['it has undone its change', ({ ann }) => ann.edit('shared.txt', 'ann', 'one')],
    ['a person has undone it', ({ tree }) => tree.git('restore', 'shared.txt')],
    ['its work tree is gone', ({ repo, tree }) => repo.git('worktree', 'remove', '--force', tree.root)],
    ['its change has been merged here', ({ repo, tree }) => [tree.commit(), repo.git('merge', '-q', 'tokens')]],
    ['both are on one branch', ({ repo }) => repo.git('switch', '-q', '--ignore-other-worktrees', 'tokens')],
    ['it is switched off', ({ repo }) => repo.configure({ middleware: { overlap: { enabled: false } } })],
  ])('goes untold when %s', (_, act) => {
    const scene = twoTrees();
    act(scene);
    expect(scene.bob.edit('shared.txt', 'two', 'bob')).toEqual({ context: '', notice: '' });
  });

  it('goes untold in one work tree, for ignored files, and between a session and its own subagent', () => {
    const { repo, tree, ann, bob } = twoTrees();
    ann.write('build/out.js', 'ann');
    expect(bob.write('build/out.js', 'bob').context).toBe('');
    const cy = working(tree, 'AUTH', 'cy');
    cy.read('shared.txt');
    expect(cy.edit('shared.txt', 'two', 'cy').context).toBe('');
    const own = workTree(repo, 'helper');
    sh(repo, bob.subagent('helper'), `echo helper >> ${own.path('billing/b.txt')}`);
    expect(bob.edit('billing/b.txt', 'one', 'bob').context).toBe('');
    ann.select('BILL');
    expect(ann.edit('billing/b.txt', 'one', 'ann').context).toMatch(/on branch helper.*on branch main/);
  });

  it("covers what a script changed, but not a person's edit between commands", async () => {
    const { repo, tree, ann, bob } = twoTrees();
    for (const one of [repo, tree]) one.write('build/fix.sh', 'sleep 0.05; echo fixed >> "$1"');
    sh(tree, ann, 'sh build/fix.sh billing/b.txt');
    await setTimeout(50);
    tree.write('docs/d.txt', 'a person');
    ann.stop();
    expect(who(repo).find(({ session }) => session === 'ann').files).toEqual(['billing/b.txt', 'shared.txt']);
    bob.read('billing/b.txt');
    expect(sh(repo, bob, 'sh build/fix.sh billing/b.txt').context).toContain(`${ALSO} billing/b.txt on branch tokens`);
  });

  it('covers every file of a command that changes many', () => {
    const names = Array.from({ length: 30 }, (_, n) => `auth/f${n + 10}.txt`);
    const repo = governed(Object.fromEntries(names.map((name) => [name, 'old\n'])));
    const tree = workTree(repo, 'rename');
    sh(tree, working(tree, 'AUTH', 'ann'), 'sed -i s/old/new/ auth/f*.txt');
    expect(working(repo, 'AUTH', 'bob').edit('auth/f39.txt', 'old', 'bob').context).toContain('on branch rename');
  });
});

describe('selecting an intent', () => {
  it('names the others who hold it, by the command too, and never the one who asks', () => {
    const { repo, bob } = twoTrees();
    const answer = (id: string) => answerSelection(openEngine(repo.project), id).text;
    const said: string[] = [];
    for (const intent_id of ['BILL', 'auth', 'AUTH'])
      bob.call('mcp__orch__select_active_intent', { intent_id }, () => said.push(answer(intent_id)));
    bob.shell('orch intent select AUTH', () => {
      said.push(repo.orch('intent', 'select', 'AUTH').stdout);
      return {};
    });
    const holders = said.map((text) => /Also held by (.*?)\./.exec(text)?.[1]);
    expect(holders).toEqual([undefined, ...Array(3).fill('claude session ann on branch tokens')]);
    expect(answer('AUTH')).toMatch(/Also held by claude session bob on branch main, claude session ann/);
  });

  it("counts a running subagent's choice, and leaves a program's own session out", () => {
    const { repo, ann, bob } = twoTrees();
    bob.send('SessionEnd');
    const helper = ann.subagent('helper');
    helper.select('BILL');
    const call = { session: 'program', tool: 'select', action: { kind: 'select-intent', intent: 'BILL' } } as const;
    const select = (id: string) => openProject(repo.root).post({ ...call, id }).context[0];
    expect(select('1')).toContain('Also held by claude session ann on branch tokens.');
    helper.send('SubagentStop');
    expect(select('2')).not.toContain('Also held');
  });
});
