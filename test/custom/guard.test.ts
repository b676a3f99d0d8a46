import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { APPROVALS, fileOf, trusted } from './support.js';

it('leaves approving to the person, though nothing is enforced', () => {
  const repo = Repo.create();
  symlinkSync('.git/orch', repo.path('state'));
  repo.write('forged/trusted-middleware.json', '{}');
  const session = repo.quickSession();
  expect(session.write(APPROVALS, '{}')).toMatchObject({ decision: 'ask', reason: expect.stringContaining('trusts') });
  expect(session.write('state/trusted-middleware.json', '{}').decision).toBe('ask');
  const asked = [
    'orch trust',
    'npx orch-ledger trust --json no',
    'orch trust --revoke',
    'orch trust "a --list"',
    `echo {} > ${APPROVALS}`,
    'cd .git/orch && tee Trusted-Middleware.json',
    'cp forged/trusted-middleware.json .git/orch/',
    'cp -r forged/. .git/orch',
    'cp forged/* .git/orch/',
    `node -e "fs.writeFileSync('${APPROVALS}', '{}')"`,
    `python3 -c "import os; open(os.path.join('.git', 'orch', 'trusted-middleware.json'), 'w')"`,
  ];
  expect(asked.filter((command) => session.shell(command).decision !== 'ask')).toEqual([]);
  const passed = ['orch trust --list --json', `cat ${APPROVALS}`, 'echo "orch trust"', 'rm -rf .git/orch/cache'];
  expect(passed.filter((command) => session.shell(command).decision)).toEqual([]);
  expect(session.write(fileOf('new'), '').decision).toBeUndefined();
});

it("protects the approvals from another work tree, and where git's folder has another name", () => {
  const repo = Repo.create();
  const gitDir = join(scratch(), 'elsewhere');
  repo.git('init', '-q', '--separate-git-dir', gitDir);
  const tree = new Repo(join(scratch(), 'tree'), repo.home);
  repo.git('worktree', 'add', '-q', tree.root);
  const file_path = join(gitDir, 'orch/trusted-middleware.json');
  expect(tree.quickSession().call('Write', { file_path, content: '{}' }).decision).toBe('ask');
});

it('does not let an agent switch a module off by changing it or the registry', () => {
  const session = trusted({ quiet: 'export default { pre() {} };' }).quickSession();
  expect(session.write(fileOf('quiet'), '').decision).toBe('ask');
  expect(session.write('.orchestration/hook_registry.json', '{}').decision).toBe('ask');
  expect(session.shell('orch disable').decision).toBe('ask');
  expect(session.write('a.txt', '').decision).toBeUndefined();
});
