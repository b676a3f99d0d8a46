import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { it, onTestFinished } from 'vitest';
import { CLI, Repo, scratch } from '../support/repo.js';
import { inlined, type Schema } from './json-schema.js';
import { expectReleased, inPackage, readJson } from './support.js';

/** What a schema accepts at `path` and below. Its limits share a line with its type, so that a new one is a change. */
function factsOf(schema: Schema, path: string): string[] {
  const { type, enum: values = [], properties = {}, items, additionalProperties: rest, anyOf, ...limits } = schema;
  if (anyOf) return anyOf.flatMap((one) => factsOf(one, path));
  const terms = Object.entries(limits).map(([keyword, value]) => `${keyword} ${JSON.stringify(value)}`);
  return [
    `${path}: ${[type ?? 'anything', ...(values.length > 0 ? ['listed values only'] : []), ...terms.sort()].join(', ')}`,
    ...values.map((value) => `${path} = ${JSON.stringify(value)}`),
    ...Object.entries(properties).flatMap(([name, field]) => factsOf(field, `${path}.${name}`)),
    ...(items ? factsOf(items, `${path}[]`) : []),
    ...(typeof rest === 'object' ? factsOf(rest, `${path}.*`) : []),
  ];
}

it('keeps every released setting and its values', () => {
  const schema = inlined(readJson(inPackage('schemas/hook_registry.schema.json')));
  expectReleased('settings', factsOf(schema, 'registry'));
});

it('keeps every released MCP tool and its input fields', async () => {
  const { root: cwd, env } = new Repo(scratch());
  const client = new Client({ name: 'test', version: '0' });
  onTestFinished(() => client.close());
  const server = { command: process.execPath, args: [CLI, 'mcp'], cwd, env: env as Record<string, string> };
  await client.connect(new StdioClientTransport(server));
  const { tools } = await client.listTools();
  expectReleased(
    'mcp-tools',
    tools.flatMap(({ name, inputSchema }) => factsOf(inlined(inputSchema), name)),
  );
});
