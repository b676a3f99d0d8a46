/** Which process answers the real clients' hooks, with a scripted model. */
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { namesIn } from '../../src/platform/files.js';
import { textOfCall } from '../hosts/codex/support.js';
import { repoFor } from '../served/story.js';
import { lastRoute, runFolder, until } from '../served/support.js';
import type { Repo } from '../support/repo.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';
import { installCopilot, runCopilot } from './rig/copilot/host.js';
import { installGemini, runGemini } from './rig/gemini/host.js';
import { installClaude, runClaude, type ToolCall, type Turn } from './rig/index.js';

beforeAll(async () => void (await Promise.all([installClaude(), installCodex(), installGemini(), installCopilot()])));

const content = 'new\n';
const claudeWrite = (repo: Repo, path: string) => ({ tool: 'Write', input: { file_path: repo.path(path), content } });
const stage = (repo: Repo, main: Turn[]) => ({ project: repo.root, home: repo.home, script: { main } });

const HOSTS = {
  claude: { run: runClaude, write: claudeWrite },
  codex: {
    run: runCodex,
    write: (_: Repo, path: string) => scripted('apply_patch', textOfCall({ kind: 'write', path, content }).patch),
  },
  copilot: {
    run: runCopilot,
    write: (repo: Repo, path: string) => ({ tool: 'create', input: { path: repo.path(path), file_text: content } }),
  },
  gemini: {
    run: runGemini,
    write: (_: Repo, file_path: string): ToolCall => ({ tool: 'write_file', input: { file_path, content } }),
  },
};

const denied = (repo: Repo) => repo.events('tool.refused').flatMap(({ files }) => files);

it.each(Object.keys(HOSTS))('%s is served by default, and by Node once the server is killed', async (host) => {
  const repo = repoFor(host);
  const { run, write } = HOSTS[host];
  const inRun = (pattern: RegExp) => namesIn(runFolder(repo)).flatMap((name) => pattern.exec(name)?.[1] ?? []);
  const seen: [string, boolean][] = [];
  const look = (news: string) => seen.push([lastRoute(repo), news.includes('no intent is selected')]);
  await run(
    stage(repo, [
      async () => {
        await until(() => inRun(/^[\da-f]+-(\d+)$/).length > 0);
        return write(repo, 'auth/served.txt');
      },
      ({ news }) => {
        look(news);
        process.kill(Number(inRun(/^server-(\d+)$/)[0]), 'SIGKILL');
        return write(repo, 'auth/alone.txt');
      },
      ({ news }) => {
        look(news);
        return { text: 'Done.' };
      },
    ]),
  );
  expect(seen).toEqual([
    ['server', true],
    ['node', true],
  ]);
  expect(denied(repo)).toEqual(['auth/served.txt', 'auth/alone.txt']);
  expect(namesIn(join(repo.root, 'auth')).sort()).toEqual(['a.txt', 'keys']);
});

it('Claude Code with --strict-mcp-config starts no server, and Node keeps the gate', async () => {
  const repo = repoFor('claude');
  const main = [claudeWrite(repo, 'auth/strict.txt'), { text: 'Done.' }];
  const { lanes } = await runClaude({ ...stage(repo, main), args: ['--strict-mcp-config'] });
  expect(lanes.main.requests.at(-1).news).toContain('no intent is selected');
  expect([lastRoute(repo), denied(repo), namesIn(runFolder(repo))]).toEqual(['node', ['auth/strict.txt'], []]);
});
