import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { add } from '../../src/features/intents/add-command.js';
import { fold } from '../../src/features/intents/added/write.js';
import { parseIntents } from '../../src/features/intents/file/parse.js';
import { loadIntents } from '../../src/features/intents/load.js';
import { Repo, scratch } from '../support/repo.js';
import { before, governed, INTENTS, shapes, working, YAML } from './support.js';

const FOLDER = '.orchestration/intents';
const idsIn = (repo: Repo) => repo.json('intent', 'list').map(({ id }) => id);

function onBranch(repo: Repo, name: string, ...commands: string[][]) {
  repo.git('switch', '-qc', name, 'main');
  for (const command of commands) expect(repo.orch('intent', ...command)).toMatchObject({ status: 0 });
  repo.git('commit', '-qam', name);
  repo.git('switch', '-q', 'main');
}

const BASES = [
  ...shapes.filter(({ expected }) => !expected.error),
  { name: "release 1's empty list", text: '# Add one here\nactive_intents: []\n' },
  { name: 'one line', text: 'active_intents: []' },
  { name: 'JSON', text: '{ "intents": [{ "id": "A" }] }\n' },
  { name: 'CRLF', text: INTENTS.replaceAll('\n', '\r\n') },
  { name: 'no file', text: undefined },
];

describe('branches that each add intents', () => {
  it.each(BASES)('merge in a bare clone and fold, from $name', ({ text }) => {
    const repo = new Repo(join(scratch(), 'project'));
    const printing = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    onTestFinished(() => printing.mockRestore());
    repo.git('init', '-q', '-b', 'main');
    repo.write('.orchestration/hook_registry.json', '{}');
    if (text !== undefined) repo.write(YAML, text);
    repo.commit();
    const sides = { one: ['N-1', 'a/b c'], two: ['N-2', '日本'], main: ['007'] };
    for (const [branch, ids] of Object.entries(sides)) {
      repo.git('switch', '-q', ...(branch === 'main' ? [branch] : ['-c', branch, 'main']));
      for (const id of ids) add(repo.project, id, 'A: #1', { scope: ['*.md', '!x'] });
      repo.commit();
    }
    const forge = repo.clone('--bare');
    for (const pair of ['one two', 'main one', 'two main']) forge.git('merge-tree', '--write-tree', ...pair.split(' '));
    for (const branch of ['one', 'two']) repo.git('merge', '-q', branch);

    const all = [...parseIntents(text ?? '').all.map(({ id }) => id), ...Object.values(sides).flat()].sort();
    expect(
      loadIntents(repo.project)
        .intents.all.map(({ id }) => id)
        .sort(),
    ).toEqual(all);
    expect(repo.read(YAML).match(/\.\/intents\//g)).toHaveLength(1);
    fold(repo.project);
    expect(
      parseIntents(repo.read(YAML))
        .all.map(({ id }) => id)
        .sort(),
    ).toEqual(all);
    for (const comment of text?.match(/^\s*#.*/gm) ?? []) expect(repo.read(YAML)).toContain(comment.trim());
    expect(existsSync(repo.path(FOLDER))).toBe(false);
  });

  it.each([
    ['a rebase', ['rebase', '-q', 'main', 'two']],
    ['a squash', ['merge', '-q', '--squash', 'two']],
  ])('come through %s, beside done and select', (_, command) => {
    const repo = governed();
    onBranch(repo, 'one', ['add', 'X'], ['done', 'X'], ['done', 'AUTH']);
    onBranch(repo, 'two', ['add', 'Y'], ['select', 'Y'], ['done', 'BILL']);
    repo.git('merge', '-q', 'one');
    repo.git(...command);
    repo.commit();
    expect(repo.clone().orch('intent', 'list').stdout).toMatch(
      /AUTH +done.*BILL +done.*X +done.*Y \(default\) +pending/s,
    );
  });

  it('merge when they are one branch in two clones, and the first repository adds too', () => {
    const origin = Repo.create();
    const [ann, bob] = [origin.clone(), origin.clone()];
    for (const [id, repo] of Object.entries({ A: ann, B: bob, O: origin })) {
      repo.orch('intent', 'add', id);
      repo.git('add', YAML);
      repo.git('commit', '-qm', id);
    }
    expect(origin.read(YAML)).toContain('- id: O');
    for (const other of [bob, origin]) ann.git('pull', '-q', '--no-rebase', other.root, 'main');
    expect(idsIn(ann)).toEqual(['O', 'A', 'B']);
  });

  it('merge with one id on both sides, say so, and fold only once a person has chosen', () => {
    const repo = Repo.create();
    onBranch(repo, 'one', ['add', 'X', '--scope', 'a/**'], ['add', 'SAME']);
    onBranch(repo, 'two', ['add', 'X', '--scope', 'b/**'], ['add', 'SAME']);
    for (const branch of ['one', 'two']) repo.git('merge', '-q', branch);
    expect(idsIn(repo)).toEqual(['SAME', 'X']);
    expect(repo.orch('intent', 'list').stderr).toMatch(/intents\/X-\w+\.yaml is not used/);
    expect(repo.orch('intent', 'fold')).toMatchObject({ status: 2, stderr: expect.stringContaining('both add X') });
    expect(readdirSync(repo.path(FOLDER))).toHaveLength(3);
  });
});

describe('an intent in a file of its own', () => {
  function waiting() {
    const repo = governed();
    repo.git('switch', '-qc', 'work');
    const { file } = repo.json('intent', 'add', 'NEW', '--scope', 'docs/**');
    return { repo, file };
  }

  it('binds agents, is read from a commit by check, and is named as the place to widen it', () => {
    const { repo, file } = waiting();
    const session = working(repo, 'NEW');
    expect(JSON.stringify(before(session, 'Write', { file_path: repo.path('x.txt'), content: '' }))).toContain(file);
    session.edit('docs/d.txt', 'one', 'two');
    repo.write(file, repo.read(file).replace('docs/**', 'other/**'));
    repo.commit();
    repo.git('switch', '-q', 'main');
    expect(repo.orch('check', 'main..work')).toMatchObject({ status: 1, stdout: expect.stringContaining(file) });
  });

  it("is folded with a person's comments and fields, and stays gone once they delete it from the list", () => {
    const { repo, file } = waiting();
    repo.write(file, `# Ask first\n${repo.read(file).replace(/^#.*\n/, '')}ticket: 12 # old tracker\n`);
    expect(repo.json('intent', 'fold')).toEqual({ folded: ['NEW'], dropped: [] });
    expect(repo.read(YAML)).toMatch(/ {2}# Ask first\n {2}- id: NEW\n.* {4}ticket: 12 # old tracker\n$/s);
    repo.write(YAML, INTENTS);
    expect(idsIn(repo)).toEqual(['AUTH', 'BILL', 'OLD']);
  });

  it('gives way to an entry of the list', () => {
    const { repo } = waiting();
    const mine = `${INTENTS}  - { id: new, owned_scope: [mine/] }\n`;
    repo.write(YAML, mine);
    expect(repo.json('intent', 'show', 'NEW').ownedScope).toEqual(['mine/']);
    expect(repo.json('intent', 'fold').dropped).toHaveLength(1);
    expect(repo.read(YAML)).toBe(mine);
  });

  it('joins the list at the next add that nothing can conflict with', () => {
    const { repo } = waiting();
    repo.git('branch', '-qD', 'main');
    repo.orch('intent', 'add', 'NEXT');
    expect(repo.read(YAML)).toMatch(/- id: NEW\n.*- id: NEXT\n/s);
  });

  it('keeps its last good version while broken, and no link is followed', () => {
    const { repo, file } = waiting();
    expect(idsIn(repo)).toContain('NEW');
    repo.write(file, 'id: NEW\nstatus: maybe\n');
    expect(repo.orch('intent', 'list')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${file}:2:`) });
    repo.write('outside.yaml', 'id: LINKED\n');
    symlinkSync(repo.path('outside.yaml'), repo.path(`${FOLDER}/A.yaml`));
    const { intents, error } = loadIntents(repo.project);
    expect(intents.all.map(({ id }) => id)).toEqual(['AUTH', 'BILL', 'OLD', 'NEW']);
    expect(error).toContain('symbolic link');
  });
});

describe('select --local', () => {
  const chosen = (repo: Repo) => repo.json('status').intent;

  it('holds for this work tree alone, between ORCH_INTENT and the default, until it is cleared', () => {
    const repo = governed({ [YAML]: `active_intent_id: AUTH\n${INTENTS}` });
    const other = new Repo(join(scratch(), 'other'));
    repo.git('worktree', 'add', '-q', other.root);
    expect(repo.json('intent', 'select', 'bill', '--local')).toMatchObject({ id: 'BILL', default: false, local: true });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect([chosen(repo), chosen(other)]).toEqual(['BILL', 'AUTH']);
    expect(repo.orch('intent', 'list').stdout).toContain('BILL (this work tree)');
    const session = repo.quickSession();
    expect(JSON.stringify(session.start())).toContain('BILL is selected');
    session.edit('billing/b.txt', 'one', 'first');
    expect(repo.events('tool.completed')).toMatchObject([{ intent: 'BILL' }]);
    repo.env.ORCH_INTENT = 'AUTH';
    expect(chosen(repo)).toBe('AUTH');
    repo.env.ORCH_INTENT = undefined;
    expect(repo.json('intent', 'unselect')).toEqual({ cleared: 'BILL' });
    expect(chosen(repo)).toBe('AUTH');
  });

  it('is passed over while its intent is gone, and ends with it', () => {
    const text = `active_intent_id: AUTH\n${INTENTS}`;
    const repo = governed({ [YAML]: text });
    repo.orch('intent', 'select', 'BILL', '--local');
    repo.write(YAML, text.replace('BILL', 'ELSE'));
    expect(chosen(repo)).toBe('AUTH');
    expect(repo.orch('intent', 'list').stderr).toContain('BILL, is not open here');
    repo.write(YAML, text);
    expect(chosen(repo)).toBe('BILL');
    repo.orch('intent', 'done', 'BILL');
    expect(repo.json('intent', 'unselect')).toEqual({ cleared: null });
  });
});
