import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { commandOf } from '../../../src/hosts/opencode/plugin/command.js';
import { must } from '../../conformance/play.js';
import { CLI, HOOK, Repo, scratch } from '../../support/repo.js';
import { gatedRepo } from './processes.js';

const PLUGIN = '.opencode/plugins/orch.js';

/** Loads the installed file in a process of its own and makes two writes. */
function runPlugin(repo, PATH = repo.env.PATH) {
  const copy = join(scratch(), 'plugin.mjs');
  writeFileSync(copy, repo.read(PLUGIN));
  const script = `
    const seen = { toasts: [], denials: [], config: { mcp: { theirs: {} } } };
    const client = { tui: { showToast: ({ body }) => seen.toasts.push(body.message) } };
    for (const plugin of Object.values(await import(${JSON.stringify(copy)}))) {
      const hooks = await plugin.server({ client, directory: process.cwd() });
      await plugin.setup({ options: {} });
      await hooks.config?.(seen.config);
      for (const callID of ['a', 'b'])
        await hooks['tool.execute.before']?.({ tool: 'write', sessionID: 's', callID }, { args: { filePath: 'b.py' } })
          .catch(({ message }) => seen.denials.push(message));
    }
    console.log(JSON.stringify(seen));`;
  const runner = new Repo(repo.root, repo.home);
  runner.env.PATH = PATH;
  const { stdout, stderr } = runner.run(process.execPath, ['--input-type=module', '-e', script]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

it.each(['opencode', 'kilo'])('detects %s, adds one file that git leaves alone, and is safe to repeat', (host) => {
  const repo = new Repo(scratch());
  repo.git('init', '-q');
  repo.write(`${host}.json`, '{}');
  const { hosts, changes } = repo.json('init');
  expect(hosts).toEqual([host]);
  expect(changes.filter(({ file }) => file.includes(host))).toMatchObject([{ file: `.${host}/plugins/orch.js` }]);
  expect(repo.git('status', '--porcelain')).not.toContain(`.${host}`);
  expect(repo.json('init').changes).toEqual([]);
});

it("installs a plugin that runs the built hook, and adds the server beside a team's own", () => {
  const { denials, toasts, config } = runPlugin(gatedRepo());
  expect(denials).toEqual(Array(2).fill(expect.stringContaining('no intent is selected')));
  expect(toasts).toEqual([]);
  expect(config.mcp).toEqual({ theirs: {}, orch: { type: 'local', command: [process.execPath, CLI, 'mcp'] } });
});

it('keeps paths out of a tracked plugin, which does nothing for a teammate without orch', () => {
  const repo = gatedRepo();
  repo.git('add', '-f', PLUGIN);
  must(repo, 'init', '--host', 'opencode');
  for (const path of [process.execPath, dirname(CLI)]) expect(repo.read(PLUGIN)).not.toContain(path);
  const bin = scratch();
  expect(runPlugin(repo, bin)).toEqual({ toasts: [], denials: [], config: { mcp: { theirs: {} } } });
  symlinkSync(CLI, join(bin, 'orch'));
  expect(runPlugin(repo, `${bin}:${repo.env.PATH}`).denials).toHaveLength(2);
});

it.each([
  ['has moved', undefined, 'Run "orch init" again'],
  ['crashes', 'process.exit(1)', 'the hook failed'],
])('lets calls go on and says so once when the hook %s', (_, source, message) => {
  const repo = gatedRepo();
  const hook = join(scratch(), 'hook.cjs');
  if (source) writeFileSync(hook, source);
  repo.write(PLUGIN, repo.read(PLUGIN).replace(HOOK, hook).replaceAll(CLI, hook));
  expect(runPlugin(repo, scratch())).toMatchObject({ denials: [], toasts: [expect.stringContaining(message)] });
});

it('gives up on a hook that hangs', async () => {
  const command = commandOf({ hook: [process.execPath, '-e', 'setInterval(() => {}, 1000)'] }, scratch(), 50);
  await expect(command({ hook: 'event', input: {} })).rejects.toThrow('no answer');
});
