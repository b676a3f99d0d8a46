import { beforeAll, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { args, bash, read } from './claude-support.js';
import { installClaude, type ModelRequest, runClaude } from './rig/index.js';

beforeAll(installClaude);

it('refuses a reset beside a second client in the same work tree, until that one has ended', async () => {
  const repo = Repo.create({ 'first.txt': 'old\n', 'second.txt': 'old\n' });
  const run = (main) => runClaude({ project: repo.root, args, script: { main } });
  const change = (file: string) => [
    read(repo, file),
    { tool: 'Edit', input: { file_path: repo.path(file), old_string: 'old', new_string: 'new' } },
  ];
  const narrower = ({ news }: ModelRequest) => bash(/run: (git .*)/.exec(news)?.[1] ?? 'false');
  let second: Awaited<ReturnType<typeof run>> | undefined;
  // The first client waits for its model's next reply meanwhile.
  const meanwhile = async () => {
    second = await run([...change('second.txt'), bash('git reset --hard'), narrower]);
    return { text: 'Done.' };
  };
  const first = await run([...change('first.txt'), meanwhile]);

  expect(second?.lanes.main.results.slice(2)).toMatchObject([
    { isError: true, text: expect.stringContaining(`first.txt (claude session ${first.sessionId})`) },
    { isError: false, input: { command: 'git restore --staged --worktree -- second.txt' } },
  ]);
  expect([repo.read('first.txt'), repo.read('second.txt')]).toEqual(['new\n', 'old\n']);

  await run([bash('git reset --hard')]);
  expect(repo.read('first.txt')).toBe('old\n');
});
