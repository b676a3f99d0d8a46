import { beforeAll, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { installClaude, type ModelRequest, runClaude } from './rig/index.js';

const HINT = 'may hold a standing instruction';

beforeAll(installClaude);

it("puts the line beside a standing instruction in Claude Code's first request, and beside no other prompt", async () => {
  const repo = Repo.create();
  const firstRequest = async (prompt: string) => {
    let text = '';
    const note = (request: ModelRequest) => {
      text = request.text;
      return { text: 'Done.' };
    };
    await runClaude({ project: repo.root, prompt, script: { main: [note] } });
    expect(text).toContain(prompt);
    return text;
  };
  expect(await firstRequest('from now on let me do the zebra commits')).toContain(HINT);
  expect(await firstRequest('the zebra test always fails')).not.toContain(HINT);
  expect(repo.run('grep', ['-rl', 'zebra', '.']).stdout).toBe('');
});
