import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { FEATURES } from '../src/features/index.js';
import { HOSTS, nameOf } from '../src/hosts/index.js';

/** From the bottom up. A folder imports only from those before it. Biome refuses cycles between files. */
const LAYERS = ['platform', 'events', 'analysis', 'store', 'engine', 'features', 'hosts', 'history', 'entry'];

const SRC = new URL('../src/', import.meta.url);
const sources = readdirSync(SRC, { recursive: true })
  .map((name) => String(name).replaceAll('\\', '/'))
  .filter((name) => name.endsWith('.ts'))
  .map((name) => ({ name, text: readFileSync(new URL(name, SRC), 'utf8') }));

const imports = sources.flatMap(({ name, text }) =>
  [...text.matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(([, path]) => ({
    from: name,
    to: `${posix.join(posix.dirname(name), path)}.ts`,
  })),
);

const layerOf = (name) => LAYERS.indexOf(name.split('/')[0]);
/** `delegation` for `features/delegation/policy.ts`. */
const folderIn = (layer, name) => new RegExp(`^${layer}/([^/]+)/`).exec(name)?.[1];
const foldersOf = (layer) => [...new Set(sources.flatMap(({ name }) => folderIn(layer, name) ?? []))];
const namesOf = (files) => files.map(({ name }) => name);
const outside = (...layers) => sources.filter(({ name }) => !layers.includes(name.split('/')[0]));
const hostFolders = foldersOf('hosts').filter((folder) => existsSync(new URL(`hosts/${folder}/index.ts`, SRC)));
const hostOf = (name) => hostFolders.find((folder) => folder === folderIn('hosts', name));

it('has these folders and no others', () => {
  expect(readdirSync(SRC).sort()).toEqual(LAYERS.toSorted());
});

it('has no import that runs against the layers', () => {
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(imports.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

it('reaches the store only through its index', () => {
  const inside = (name) => name.startsWith('store/');
  expect(imports.filter(({ from, to }) => !inside(from) && inside(to) && to !== 'store/index.ts')).toEqual([]);
});

it('leaves the paths of the ledger and its caches to the store', () => {
  const opens = ({ text }) => /project\.(trace|cache)\b|readCache|writeCache/.test(text);
  expect(namesOf(outside('platform', 'store').filter(opens)).sort()).toEqual([
    // It caches parsed settings, and no events.
    'engine/config-file.ts',
    // These two only delete the cache, and ask whether the ledger can be written to.
    'entry/cli/commands/uninstall.ts',
    'entry/doctor/project.ts',
  ]);
});

it('lists every feature once, after those that it imports from', async () => {
  const placeOf = new Map();
  // A folder with no index holds only commands, which may use any feature.
  for (const folder of foldersOf('features').filter((one) => existsSync(new URL(`features/${one}/index.ts`, SRC)))) {
    const exported = Object.values(await import(`../src/features/${folder}/index.ts`));
    placeOf.set(
      folder,
      FEATURES.findIndex((feature) => exported.includes(feature)),
    );
  }
  expect([...placeOf.values()].sort((a, b) => a - b)).toEqual([...FEATURES.keys()]);
  const place = (name) => {
    const folder = folderIn('features', name);
    return folder && (placeOf.get(folder) ?? FEATURES.length);
  };
  expect(imports.filter(({ from, to }) => place(to) > place(from))).toEqual([]);
});

it('has a setting in the schema for every middleware', () => {
  const { definitions } = JSON.parse(readFileSync(new URL('../schemas/hook_registry.schema.json', SRC), 'utf8'));
  const names = FEATURES.flatMap(({ middleware = [] }) => middleware.map(({ name }) => name));
  expect(Object.keys(definitions.MiddlewareOptions.properties)).toEqual(expect.arrayContaining(names));
});

it("keeps the names of features' middleware out of the engine and the store", () => {
  const names = FEATURES.flatMap(({ middleware = [] }) => middleware.map(({ name }) => name));
  // `record` is also a stage, and `checks` a field of an event.
  const quoted = new RegExp(`'(${names.filter((name) => name !== 'record' && name !== 'checks').join('|')})'`);
  const core = sources.filter(({ name }) => /^(engine|store)\//.test(name));
  expect(namesOf(core.filter(({ text }) => quoted.test(text)))).toEqual([]);
});

it("reaches a host's folder only through the list of hosts", () => {
  expect(HOSTS.map(nameOf)).toEqual(expect.arrayContaining(hostFolders));
  const strangers = imports.filter(({ from, to }) => hostOf(to) && hostOf(to) !== hostOf(from));
  expect([...new Set(strangers.map(({ from }) => from))]).toEqual(['hosts/index.ts']);
});

it("keeps hosts' names and tool names inside their own folders and the list of hosts", () => {
  // The files in which people instruct agents are named after them, and are read whether or not they are hosts.
  const hosts = new RegExp(`\\b(${HOSTS.map(nameOf).join('|')})\\b(?![\\w-]*\\.md)`, 'i');
  const tools = /\b(Bash|AskUserQuestion|PreToolUse|apply_patch|spawn_agent|invoke_agent|run_shell_command|new_task)\b/;
  // What hosts share may say in a comment which of them it is for.
  const codeOf = ({ name, text }) => (name.startsWith('hosts/') ? text.replace(/^\s*(\/\*\*|\*|\/\/).*/gm, '') : text);
  const shared = sources.filter(({ name }) => name !== 'hosts/index.ts' && !hostOf(name));
  expect(namesOf(shared.filter((file) => hosts.test(codeOf(file)) || tools.test(codeOf(file)))).sort()).toEqual([
    // Programs that a shell line may run, whether or not they are hosts.
    'analysis/shell/programs/agents.ts',
    // Families of models, which any host may run.
    'history/queries/model-id.ts',
  ]);
});
