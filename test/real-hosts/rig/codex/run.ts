import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runHeadless } from '../headless.js';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import type { ToolCall } from '../script.js';
import { type Host, type StageOptions, setStage } from '../stage.js';
import { responsesApi } from './responses-api.js';

const PIN = { name: '@openai/codex', version: '0.177.3' };

export interface CodexOptions extends StageOptions {
  /** The default calls its tools from scripts; `gpt-5.5` calls them directly. */
  model?: string;
  /** Whether the hooks run, as after the person's review. True by default. */
  reviewed?: boolean;
  /** The person's shell. The client reads it from `/etc/passwd`, so it gets a mount namespace with another. */
  loginShell?: string;
}

/** Returns the client's launcher. Call it in `beforeAll` to keep a first download out of a test's time limit. */
export async function installCodex(): Promise<string> {
  return join(await installPinned(PIN), PIN.name, 'bin', 'codex.js');
}

/** A script that makes one call and prints its result. */
export const scripted = (tool: string, input: unknown): ToolCall => ({
  tool: 'exec',
  input: { raw: `text(await tools.${tool}(${JSON.stringify(input)}))` },
});

const configFor = (project: string, model: string) => `model = "${model}"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

function codexHost({ model = 'gpt-6.3-astra', reviewed = true, loginShell }: CodexOptions): Host {
  return {
    protocol: responsesApi,
    async prepare({ project, home }) {
      mkdirSync(join(home, '.codex'), { recursive: true });
      const config = join(home, '.codex', 'config.toml');
      const wiring = existsSync(config) ? /# orch: begin[\s\S]*# orch: end/.exec(readFileSync(config, 'utf8')) : null;
      writeFileSync(config, `${configFor(project, model)}\n${wiring?.[0] ?? ''}\n`);
      const trust = reviewed ? ['--dangerously-bypass-hook-trust'] : [];
      // A scripted model answers at once, and could call the server before it has started.
      const patience = ['-c', 'mcp_servers.orch.required=true'];
      const args = [await installCodex(), 'exec', ...trust, ...patience, '-s', 'danger-full-access', 'go'];
      const env = { SCRIPTED_KEY: 'dummy-key-for-the-scripted-model' };
      if (!loginShell) return { command: process.execPath, args, env };
      const passwd = join(home, 'passwd');
      writeFileSync(passwd, `root:x:0:0::${home}:${loginShell}\n`);
      const mount = ['--mount', 'sh', '-c', 'mount --bind "$0" /etc/passwd && exec "$@"', passwd];
      return { command: 'unshare', args: [...mount, process.execPath, ...args], env: { ...env, SHELL: loginShell } };
    },
  };
}

/** One `codex exec` run. Rejects when the client fails. */
export async function runCodex(options: CodexOptions) {
  const stage = await setStage(codexHost(options), options);
  const finished = await runHeadless(stage);
  if (finished.exitCode !== 0) throw new Error(`Codex exited ${finished.exitCode}.\n${finished.stderr}`);
  return { ...finished, lanes: stage.lanes };
}
