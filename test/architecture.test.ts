import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { INSTALLERS } from '../src/hosts/installers.js';

/** From the bottom up. A folder imports only from rows above its own in this list. Biome refuses cycles between files. */
const LAYERS = [
  ['support', 'hosts/programs.ts'],
  ['privacy', 'shell'],
  ['events', 'project'],
  ['checks', 'config', 'ledger', 'projections', 'workspace'],
  ['delegation', 'replay'],
  ['intents', 'lessons'],
  ['engine', 'install', 'queries'],
  ['hosts', 'library', 'mcp', 'report'],
  ['demo', 'import', 'index.ts'],
  ['backtest', 'doctor'],
  ['cli'],
  ['bin', 'codegen'],
];

const SRC = new URL('../src/', import.meta.url);
const sources = readdirSync(SRC, { recursive: true })
  .map((name) => String(name).replaceAll('\\', '/'))
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => ({ name, text: readFileSync(new URL(name, SRC), 'utf8') }));

const partOf = (name) => (LAYERS.flat().includes(name) ? name : name.split('/')[0]);
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(partOf(name)));

it('gives every source file a layer', () => {
  expect(sources.map(({ name }) => name).filter((name) => layerOf(name) < 0)).toEqual([]);
});

it('has no import that runs against the layers', () => {
  const wrong = sources.flatMap(({ name, text }) =>
    [...text.matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)]
      .map(([, path]) => `${posix.join(posix.dirname(name), path)}.ts`)
      .filter((target) => partOf(target) !== partOf(name) && layerOf(target) >= layerOf(name))
      .map((target) => `${name} imports ${target}`),
  );
  expect(wrong).toEqual([]);
});

it("keeps hosts' names and tool names inside src/hosts", () => {
  const hosts = new RegExp(`\\b(${INSTALLERS.map(({ name }) => name).join('|')})\\b(?!\\.md)`, 'i');
  const tools = /\b(Bash|AskUserQuestion|PreToolUse|apply_patch|spawn_agent|invoke_agent|run_shell_command|new_task)\b/;
  const outside = sources.filter(({ name }) => !name.startsWith('hosts/'));
  expect(outside.filter(({ text }) => hosts.test(text) || tools.test(text)).map(({ name }) => name)).toEqual([]);
});
