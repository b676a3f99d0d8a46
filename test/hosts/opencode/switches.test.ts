import { describe, expect, it } from 'vitest';
import { hostNamed } from '../../../src/hosts/index.js';
import { must, repoFor } from '../../conformance/play.js';
import { Repo, scratch } from '../../support/repo.js';
import { wireAsReleaseOne } from './processes.js';

const GLOBAL = '../.config/opencode/opencode.json';
const policy = (effect, resource, action = 'plugin.use') => ({ action, resource, effect });

/** The scopes whose plugin is off. The project lies in the home, and `files` are relative to it. */
function scopesOff(host, env, files = {}) {
  const home = scratch();
  const repo = new Repo(`${home}/project`, home);
  for (const [file, config] of Object.entries(files))
    repo.write(file, typeof config === 'string' ? config : JSON.stringify(config));
  return ['project', 'user'].filter((scope) => hostNamed(host).hooksOff({ top: repo.root, home, env, scope }));
}

it.each([
  ['opencode', { OPENCODE_PURE: '1' }, ['project', 'user']],
  ['opencode', { OPENCODE_PURE: '0', KILO_PURE: '1' }, []],
  ['opencode', { OPENCODE_DISABLE_PROJECT_CONFIG: 'True' }, ['project']],
  ['opencode', { OPENCODE_CONFIG_PROJECT_DISABLE: '1' }, ['project']],
  ['opencode', { OPENCODE_CONFIG_DIR: '/elsewhere' }, ['user']],
  ['opencode', { OPENCODE_CONFIG_DIR: '/config/opencode/', XDG_CONFIG_HOME: '/config' }, []],
  ['opencode', { OPENCODE_CONFIG_CONTENT: '{"plugins":["-*"]}' }, ['project', 'user']],
  ['opencode', { OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }, []],
  ['kilo', { KILO_PURE: 'true' }, ['project', 'user']],
  ['kilo', { KILO_DISABLE_PROJECT_CONFIG: '1' }, ['project']],
  ['kilo', { KILO_CONFIG_DIR: '/elsewhere', OPENCODE_CONFIG_CONTENT: '{"plugins":["-*"]}' }, []],
])('in %s, %j switches off %j', (host, env, scopes) => {
  expect(scopesOff(host, env)).toEqual(scopes);
});

it.each([
  [{ 'opencode.jsonc': '{ "plugins": ["-orch", { "package": "x" }], // Why\n }' }, ['project']],
  [{ 'opencode.json': { plugin: ['-orch.*'] } }, ['user']],
  [{ [GLOBAL]: { plugins: ['-*'] }, '.opencode/opencode.json': { plugins: ['orch'] } }, ['user']],
  [{ '../opencode.json': { plugins: ['-orch'] } }, ['project']],
  [{ 'opencode.json': { plugins: ['-orchid', '-opencode.*'] } }, []],
  [{ 'opencode.json': '{ "plugins": [' }, []],
  [{ 'opencode.json': { policies: [policy('deny', '*')] } }, ['project', 'user']],
  [{ 'opencode.json': { policies: [policy('deny', '*'), policy('allow', '*/.opencode/plugins/orch.??')] } }, ['user']],
  [{ 'opencode.json': { policies: [policy('deny', 'orch'), policy('deny', '*', 'integration.use')] } }, []],
  [
    { 'opencode.json': { experimental: { policies: [policy('deny', 'plugin:*', 'integration.use')] } } },
    ['project', 'user'],
  ],
  [{ [GLOBAL]: { policies: [policy('allow', '*')] }, 'opencode.json': { policies: [policy('deny', '*')] } }, []],
])('in OpenCode 2, %j switches off %j', (files, scopes) => {
  expect(scopesOff('opencode', {}, files)).toEqual(scopes);
});

describe('doctor', () => {
  const against = (repo: Repo) =>
    JSON.parse(repo.orch('doctor', '--json').stdout).findings.filter(({ message }) =>
      /because of|out of date/.test(message),
    );

  it('names a variable, and a setting with its file', () => {
    const repo = repoFor({ host: 'opencode' }, { host: 'kilo' });
    repo.env.KILO_PURE = '1';
    repo.write('opencode.json', '{ "plugins": ["-orch"] }');
    expect(against(repo)).toMatchObject([
      { level: 'broken', message: expect.stringContaining(`"-orch" under "plugins" in ${repo.path('opencode.json')}`) },
      { level: 'broken', message: expect.stringContaining('KILO_PURE=1 in the environment') },
    ]);
  });

  it("has release 1's plugin replaced, which OpenCode 2 does not load", () => {
    const repo = repoFor({ host: 'opencode' });
    wireAsReleaseOne(repo);
    expect(against(repo)).toMatchObject([{ fix: 'Run "orch init --host opencode".' }]);
    must(repo, 'init', '--host', 'opencode');
    expect(against(repo)).toEqual([]);
  });
});
