/** What the client does to a hook's environment and to a model's paths, and when it runs no hook. */
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { geminiDriver } from '../conformance/drivers/gemini.js';
import { must, repoFor } from '../conformance/play.js';
import { MISNAMED, TREE } from '../hosts/gemini/misnamed.js';
import { CLI, Repo, scratch } from '../support/repo.js';
import { installGemini, runGemini } from './rig/gemini/host.js';

beforeAll(async () => void (await installGemini()));

const write = (file_path: string) => ({ tool: 'write_file', input: { file_path, content: 'X = 1\n' } });

it.each(['local', 'shared'])('keeps the intent under GitHub Actions, with %s wiring', async (scope) => {
  const [repo, bin] = [repoFor(geminiDriver), scratch()];
  if (scope === 'shared') {
    repo.git('add', '--force', '.gemini/settings.json');
    must(repo, 'init', '--host', 'gemini');
    writeFileSync(join(bin, 'orch'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  }
  const PATH = `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`;
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  const env = { PATH, GITHUB_SHA: '0'.repeat(40), CI: 'true', ORCH_INTENT: 'INT-001' };
  const show = { tool: 'run_shell_command', input: { command: 'echo "[$CI$ORCH_INTENT]"' } };
  const main = [show, write('auth/new.py'), write('stray.py')];
  const { lanes, stderr } = await runGemini({ project: repo.root, env, script: { main } });
  expect(lanes.main.results[0].text).toContain('Output: []');
  expect(['auth/new.py', 'stray.py'].map((file) => existsSync(repo.path(file)))).toEqual([true, false]);
  expect(stderr).not.toMatch(/invalid|unrecognized/i);
});

it('records the files that the client takes its paths for, as an import of the chat does', async () => {
  const repo = repoFor(geminiDriver);
  for (const [file, text] of Object.entries(TREE)) repo.write(file, text);
  repo.commit();
  const main = MISNAMED.map(([call]) => call);
  await runGemini({ project: repo.root, home: repo.home, script: { main } });
  const filesOf = (ledger: Repo) => ledger.events('tool.requested').flatMap(({ files }) => files);
  expect(filesOf(repo)).toEqual(MISNAMED.map(([, file]) => file));
  const failed = repo.events('tool.completed').flatMap(({ status }, at) => (status === 'ok' ? [] : [MISNAMED[at][1]]));
  expect(failed).toEqual(['twice.ts']);
  const written = MISNAMED.flatMap(([{ tool }, file]) => (/^read/.test(tool) || failed.includes(file) ? [] : [file]));
  const changed = repo.git('ls-files', '-z', '--modified', '--others', '--exclude-standard', ':!.orchestration');
  expect(changed.split('\0').filter(Boolean).sort()).toEqual(written.sort());

  // Only the chat can now tell which file the bare name stood for.
  repo.git('rm', '-qf', 'lib/deep/only.ts');
  const fresh = repoFor(geminiDriver);
  must(fresh, 'import', `${repo.home}/.gemini/tmp`);
  expect(filesOf(fresh)).toEqual(filesOf(repo));
});

interface Case {
  user?: object;
  project?: object;
  env?: Record<string, string>;
  envFile?: string;
}

it.each<[string, Case, boolean]>([
  [
    'a list of the user',
    { user: { hooksConfig: { disabled: ['orch'] } }, project: { hooksConfig: { disabled: [] } } },
    false,
  ],
  ["the user's switch", { user: { hooksConfig: { enabled: false } } }, false],
  [
    "the project's switch over the user's",
    { user: { hooksConfig: { enabled: false } }, project: { hooksConfig: { enabled: true } } },
    true,
  ],
  ['restricted mode', { env: { GEMINI_RESTRICTED_MODE: 'true' } }, false],
  ['trust withdrawn in .env', { envFile: 'GEMINI_CLI_TRUST_WORKSPACE=false\n' }, false],
  ['another file of trusted folders', { env: { GEMINI_CLI_TRUSTED_FOLDERS_PATH: '/missing.json' } }, false],
  [
    'trust by the variable alone',
    { env: { GEMINI_CLI_TRUSTED_FOLDERS_PATH: '/missing.json', GEMINI_CLI_TRUST_WORKSPACE: 'true' } },
    true,
  ],
])('doctor knows whether hooks run under %s', async (_, { user = {}, project, env, envFile }, runs) => {
  const [repo, settings] = [repoFor(geminiDriver), '.gemini/settings.json'];
  new Repo(repo.home).write(settings, JSON.stringify(user));
  repo.write(settings, JSON.stringify({ ...JSON.parse(repo.read(settings)), ...project }));
  if (envFile) repo.write('.env', envFile);
  await runGemini({ project: repo.root, home: repo.home, env, script: { main: [] } }).catch((error) => {
    // Without a terminal, the client refuses to work in a folder that it does not trust.
    expect(error.message).toContain('not running in a trusted directory');
  });
  expect(repo.events().length > 0).toBe(runs);
  Object.assign(repo.env, env);
  expect(/runs no hook|may not run the hooks/.test(repo.orch('doctor').stdout)).toBe(!runs);
});
