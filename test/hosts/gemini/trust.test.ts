import { statSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { gemini } from '../../../src/hosts/gemini/index.js';
import { statOf } from '../../../src/platform/files.js';
import { Repo, scratch } from '../../support/repo.js';

vi.mock('../../../src/platform/files.js', { spy: true });

const FILES = {
  system: 'etc/settings.json',
  project: 'top/app/.gemini/settings.json',
  user: 'home/.gemini/settings.json',
  defaults: 'etc/system-defaults.json',
};
const OFF = { hooksConfig: { enabled: false } };
const ON = { hooksConfig: { enabled: true } };
const TRUSTED = { GEMINI_CLI_TRUST_WORKSPACE: 'true' };
const NO_FOLDER_TRUST = { security: { folderTrust: { enabled: false } } };

/** A machine with these files. `@` in a text or a variable stands for its folder. */
function machine(files: Record<string, object | string>, variables: Record<string, string> = {}) {
  const disk = new Repo(scratch());
  const placed = (value: object) => JSON.stringify(value).replaceAll('@', disk.root);
  for (const [name, held] of Object.entries(files))
    disk.write(FILES[name] ?? name, typeof held === 'string' ? held : placed(held));
  const env = JSON.parse(placed({ GEMINI_CLI_SYSTEM_SETTINGS_PATH: `@/${FILES.system}`, ...variables }));
  const [top, root, home] = ['top', 'top/app', 'home'].map((dir) => disk.path(dir));
  const setup = { top, root, home, env, scope: 'project' as const };
  const off = gemini.hooksOff(setup);
  return {
    isTrusted: gemini.untrusted(setup) === undefined,
    off: off && `${off.setting} ${off.file?.replace(disk.root, '@') ?? ''}`.trim(),
  };
}

/** No test can make a file that only root could have changed, since anyone can write to the folder above it. */
function protectSystemFiles() {
  vi.mocked(statOf).mockImplementation((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && Object.assign(stats, { uid: 0, mode: stats.mode & ~0o022 });
  });
  onTestFinished(() => void vi.mocked(statOf).mockReset());
}

describe('trust', () => {
  const RULES = 'home/.gemini/trustedFolders.json';

  it.each([
    ['no rule', {}, false],
    ['the folder', { '@/top/app': 'TRUST_FOLDER' }, true],
    ['a folder above', { '@/top': 'TRUST_FOLDER' }, true],
    ["a sibling's parent", { '@/other': 'TRUST_PARENT' }, true],
    ['a folder with a like name', { '@/to': 'TRUST_FOLDER' }, false],
    ['a nearer refusal', { '@': 'TRUST_FOLDER', '@/top': 'DO_NOT_TRUST' }, false],
    ['a broken file', 'broken', false],
  ])('is judged from %s', (_, rules, trusted) => {
    expect(machine({ [RULES]: rules }).isTrusted).toBe(trusted);
  });

  it('is read from where the variables say', () => {
    const files = { 'other/.gemini/trustedFolders.json': { '@': 'TRUST_FOLDER' } };
    expect(machine(files).isTrusted).toBe(false);
    expect(machine(files, { GEMINI_CLI_HOME: '@/other' }).isTrusted).toBe(true);
    expect(machine(files, { GEMINI_CLI_TRUSTED_FOLDERS_PATH: `@/${Object.keys(files)[0]}` }).isTrusted).toBe(true);
  });

  it('is given by the variable, also against a refusal', () => {
    expect(machine({ [RULES]: { '@': 'DO_NOT_TRUST' } }, TRUSTED)).toEqual({ isTrusted: true, off: undefined });
    expect(machine({}, { GEMINI_CLI_TRUST_WORKSPACE: '1' }).isTrusted).toBe(false);
  });

  it("is not needed where it is switched off, which is not the project's to do", () => {
    protectSystemFiles();
    expect(machine({ user: NO_FOLDER_TRUST }).isTrusted).toBe(true);
    expect(machine({ project: NO_FOLDER_TRUST }).isTrusted).toBe(false);
    const required = { security: { folderTrust: { enabled: true } } };
    expect(machine({ user: NO_FOLDER_TRUST, system: required }).isTrusted).toBe(false);
  });
});

describe('hooks are off', () => {
  it.each([
    ['GEMINI_RESTRICTED_MODE', 'true'],
    ['GEMINI_CLI_TRUST_WORKSPACE', 'false'],
  ])('under %s=%s, whatever else gives trust', (name, value) => {
    expect(machine({ user: NO_FOLDER_TRUST }, { ...TRUSTED, [name]: value }).off).toBe(`${name}=${value}`);
  });

  it('by the nearest .env file, unless the variable is set already', () => {
    const files = { user: NO_FOLDER_TRUST, 'top/.env': 'export GEMINI_CLI_TRUST_WORKSPACE="false"\n' };
    expect(machine(files).off).toBe('GEMINI_CLI_TRUST_WORKSPACE=false @/top/.env');
    expect(machine(files, TRUSTED).off).toBeUndefined();
    expect(machine({ ...files, 'top/.gemini/.env': '' }).off).toBeUndefined();
    expect(machine({ ...files, project: { advanced: { ignoreLocalEnv: true } } }).off).toBeUndefined();
  });

  it.each(Object.keys(FILES))('by the %s settings, unless a stronger layer switches them on', (layer) => {
    protectSystemFiles();
    const rank = (name: string) => Object.keys(FILES).indexOf(name);
    for (const other of Object.keys(FILES).filter((name) => name !== layer)) {
      const cause = rank(layer) < rank(other) ? `"hooksConfig": { "enabled": false } @/${FILES[layer]}` : undefined;
      expect(machine({ [layer]: OFF, [other]: ON }, TRUSTED).off).toBe(cause);
    }
  });

  it("by any layer's list that names them", () => {
    const lists = (...disabled: string[]) => ({ hooksConfig: { disabled } });
    expect(machine({ user: lists('orch'), project: lists() }, TRUSTED).off).toContain(`["orch"] } @/${FILES.user}`);
    expect(machine({ user: lists('lint') }, TRUSTED).off).toBeUndefined();
  });

  it('by no file that the client skips', () => {
    expect(machine({ project: OFF }).off).toBeUndefined();
    expect(machine({ system: OFF, defaults: OFF, user: '{ broken' }, TRUSTED).off).toBeUndefined();
  });
});

it('doctor goes by its own environment, and names the cause', () => {
  const repo = Repo.create({ 'GEMINI.md': '' });
  expect(repo.orch('doctor').stdout).toContain('Trust folder');
  Object.assign(repo.env, TRUSTED);
  expect(repo.orch('doctor').stdout).not.toContain('Trust folder');
  new Repo(repo.home).write('.gemini/settings.json', JSON.stringify(OFF));
  expect(repo.orch('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('"enabled": false') });
});
