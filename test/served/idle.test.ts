import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, Repo, scratch } from '../support/repo.js';

async function connect({ root: cwd, env }: Repo) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--user'], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

it("the user's server lists no tools and writes nothing outside a project, and lists them in one", async () => {
  const elsewhere = new Repo(scratch());
  const idle = await connect(elsewhere);
  expect((await idle.listTools()).tools).toEqual([]);
  expect((await idle.listPrompts()).prompts).toMatchObject([{ name: 'idle' }]);
  expect([elsewhere.root, elsewhere.home].flatMap((dir) => readdirSync(dir))).toEqual([]);
  expect((await (await connect(Repo.create())).listTools()).tools).toHaveLength(4);
});
