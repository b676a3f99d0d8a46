import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeCall } from '../../src/engine/describe.js';
import { DiskWorkspace } from '../../src/engine/workspace/disk.js';
import { parseRules } from '../../src/features/rules/file/parse.js';
import { judgeCall } from '../../src/features/rules/judge.js';
import { projectAt } from '../../src/platform/project.js';
import { Repo, scratch } from '../support/repo.js';
import { fired, ruled } from './support.js';

const FILES = { 'a.txt': 'a\n', 'web/site.ts': 'site\n', 'web/b.ts': 'b\n', 'top.ts': '', '.gitignore': '*.pem\n' };
const MINE = ['web/site.ts', 'web/new.ts', 'key.pem'];
const RULES = parseRules(JSON.stringify([{ id: 'mine', commit: MINE }]), 'rules.yaml');
const DIRTY = 'echo 1 >> web/site.ts';
const STAGED = `${DIRTY}; git add web/site.ts`;

/** The state before the call, then lines in which `C` stands for `git commit -m x`. */
const CASES: Record<string, string[]> = {
  [DIRTY]: [
    'git add a.txt && C',
    'git commit -am x',
    'git commit -ma',
    'C a.txt',
    'C web',
    'cd web && C site.ts',
    'git -C web commit -m x -- b.ts ../a.txt',
    'C -i web/site.ts',
    'C -a --dry-run',
    'C -a --short',
    'git add . && C',
    'cd web && git add -u && C',
    'git add -n . && C',
    'git add *.ts && C',
    "git add '*.ts' && C",
    "git add . ':!web/site.ts' && C",
    "cd web && git add :/ ':(exclude)s*' && C",
    'git add -A && git reset -q -- web/site.ts && C',
    'git add -A && git restore --staged web && C',
    'git add -A && git reset web/site.ts && C -a',
    'git checkout -- web && C -a',
    'git stash push web/site.ts && C -a && git stash pop',
    'git stash && git stash pop && C -a',
    'C a.txt && git add .',
    'C --amend',
    'mkdir sub && cd sub && git init && git add -A && C',
  ],
  [STAGED]: [
    'C',
    'C a.txt',
    'C -i a.txt',
    'C --amend',
    'C --amend --only',
    'git reset && C',
    'git reset HEAD web && C',
    'C a.txt; C',
  ],
  'echo 1 > web/new.ts; echo 1 > key.pem': [
    'C -a',
    'C web',
    'git add web && C',
    'git add -N web && C -a',
    'git add -f key.pem && C',
  ],
  true: [
    'git add -A && C',
    `${DIRTY} && C -a`,
    `git add -A && ${DIRTY} && C`,
    'touch web/site.ts && C -a',
    'echo 1 > key.pem && git add . && C',
    'cp a.txt web/new.ts && git add web/new.ts && C',
    'cp a.txt web/new.ts && rm web/new.ts && git add . && C',
    'rm -r web && C -a',
    'git rm -r --cached web && C',
    'git mv web/site.ts web/moved.ts && C',
    'git mv web/b.ts web/new.ts && C',
  ],
};

function based(state: string) {
  const repo = new Repo(scratch());
  for (const [file, text] of Object.entries(FILES)) repo.write(file, text);
  repo.run('sh', ['-c', `git init -qb main --template=; git add .; git commit -m 0; ${state}`]);
  return repo;
}

function denied({ root }: Repo, command: string) {
  const workspace = new DiskWorkspace(projectAt(root));
  const call = { id: '1', tool: 'shell', inputChars: 0, action: { kind: 'shell' as const, command } };
  const facts = describeCall(call, { session: 's', cwd: root, attended: false }, workspace);
  return judgeCall(RULES, { workspace, cwd: root, facts }).flatMap(({ files }) => files);
}

it.each(Object.entries(CASES))('names what real git commits, after: %s', (state, lines) => {
  const base = based(`echo 1 >> a.txt; ${state}`);
  const start = base.git('rev-parse', 'HEAD');
  for (const line of lines.map((one) => one.replace(/(?<!-)\bC\b/g, 'git commit -m x'))) {
    const repo = new Repo(scratch(), base.home);
    cpSync(base.root, repo.root, { recursive: true });
    const foreseen = denied(repo, line);
    repo.run('sh', ['-c', line]);
    const taken = repo.git('diff', '--name-only', '--no-renames', start, 'HEAD', '--', ...MINE);
    expect.soft(foreseen.join('\n'), line).toBe(taken);
  }
});

it('lets a commit be repaired, and sees one that is made again', () => {
  const repo = based('echo 1 > web/new.ts; git add .; git commit -m 1');
  expect(denied(repo, 'git rm --cached web/new.ts && git commit --amend --no-edit')).toEqual([]);
  expect(denied(repo, 'git reset HEAD~1 && git commit -am x')).toEqual([]);
  expect(denied(repo, 'git reset --soft HEAD~1 && git commit -m x')).toEqual(['web/new.ts']);
  repo.git('rm', '--cached', 'web/new.ts');
  expect(denied(repo, 'git commit --amend --no-edit')).toEqual([]);
});

it('does not hold what a merge brings in against its commit', () => {
  const repo = based(
    `git checkout -b b; ${DIRTY}; git commit -am 1; git checkout main; git merge --no-ff --no-commit b`,
  );
  expect(denied(repo, 'git commit --no-edit')).toEqual([]);
  expect(denied(repo, `${DIRTY} && git commit -a --no-edit`)).toEqual(['web/site.ts']);
});

it('takes a formatter to change nothing, and searches anew for each line', () => {
  const repo = based('true');
  const line = 'grep -rl needle web | xargs sed -i s/needle/pin/ && git commit -am x';
  expect(denied(repo, 'prettier --write . && git commit -am x')).toEqual([]);
  expect(denied(repo, line)).toEqual([]);
  repo.write('web/site.ts', 'needle\n');
  repo.commit();
  expect(denied(repo, line)).toEqual(['web/site.ts']);
});

it('leaves other repositories alone', () => {
  expect(denied(based(STAGED), `git -C ${based(STAGED).root} commit -m x`)).toEqual([]);
});

it('says how to leave the file out, and that works', () => {
  const { repo, session } = ruled([{ id: 'mine', commit: 'my site.ts' }], { 'my site.ts': '', 'a.txt': '' });
  repo.run('sh', ['-c', 'echo 1 | tee a.txt my*; git add a.txt my*']);
  const [, step] = /run "(git reset .*?)" from/.exec(session.shell('git commit -m x').reason ?? '') ?? [];
  expect(repo.orch('rules', 'test', 'git commit -m x').status).toBe(1);
  const line = `${step} && git commit -m x`;
  expect(session.shell(line, () => ({ status: repo.run('sh', ['-c', line]).status })).decision).toBeUndefined();
  expect(repo.git('show', '--name-only', '--format=')).toBe('a.txt');
  expect(fired(repo)).toEqual(['mine']);
});
