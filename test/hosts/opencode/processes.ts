/** For tests that run the installed plugin and watch the processes it starts. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { hostNamed } from '../../../src/hosts/index.js';
import { Plan } from '../../../src/hosts/install/plan.js';
import { projectAt } from '../../../src/platform/project.js';
import { must, repoFor } from '../../conformance/play.js';
import { CLI, HOOK, type Repo, scratch } from '../../support/repo.js';

// Run from source, the installer would look for the bundles beside itself.
vi.mock('../../../src/hosts/install/package-files.js', async (original) => {
  const { fileURLToPath } = await import('node:url');
  const distPath = (name) => fileURLToPath(new URL(`../../../dist/${name}`, import.meta.url));
  return { ...(await original()), distPath, CLI_PATH: distPath('cli.js'), HOOK_PATH: distPath('hook.cjs') };
});

const RELEASE_ONE = new URL(
  '../../fixtures/promises/release-1/wired/dot-opencode/plugins/orch.js.frozen',
  import.meta.url,
);

export function gatedRepo(host = 'opencode') {
  const repo = repoFor({ host });
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  return repo;
}

/** Gives the path of the plugin. */
export function installForUser({ home }: Repo, host = 'opencode', env = {}) {
  const plan = new Plan(projectAt(home));
  hostNamed(host).installForUser(plan, env, home);
  return join(home, plan.apply()[0].file);
}

export function wireAsReleaseOne(repo: Repo, host = 'opencode', node = process.execPath) {
  const wiring = JSON.stringify({ host, hook: [node, HOOK, host], server: [node, CLI, 'mcp'], shared: false });
  const text = readFileSync(RELEASE_ONE, 'utf8').replace(/^const WIRING = .*/m, `const WIRING = ${wiring};`);
  repo.write(`.${host}/plugins/orch.js`, text);
}

/** Each Node that gets `env` notes its start. `inChild` is code that the plugin's child runs first. */
export function watchNode(inChild = '') {
  const dir = scratch();
  const [log, preload] = [join(dir, 'log'), join(dir, 'preload.cjs')];
  writeFileSync(
    preload,
    `const fs = require('node:fs');
    const isHook = process.argv[2] === 'hook' || /hook.cjs$/.test(process.argv[1]);
    const kind = process.argv.includes('--lines') ? 'child' : process.env.ORCH_RETRY ? 'retry' : 'once';
    if (isHook) fs.appendFileSync(${JSON.stringify(log)}, kind + ' ' + process.pid + '\\n');
    if (kind === 'child') { ${inChild} }`,
  );
  const starts = () =>
    (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []).map((row) => row.split(' '));
  return {
    env: { NODE_OPTIONS: `--require ${preload}` },
    /** How each hook process was started, in order. */
    hooks: () => starts().map(([kind]) => kind),
    /** The id of the latest child. */
    child: () => Number(starts().findLast(([kind]) => kind === 'child')[1]),
  };
}

/** Where nothing reaps an orphan, one that has ended stays listed. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
