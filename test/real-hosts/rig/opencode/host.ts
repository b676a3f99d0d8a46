import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Flavour } from '../../../../src/hosts/opencode/protocol.js';
import { runHeadless } from '../headless.js';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import { type Host, type Places, type StageOptions, setStage } from '../stage.js';
import { chatApi } from './chat-api.js';

/** A client that the rig can run. Both majors of OpenCode are one host to `orch`. */
export type ClientName = Flavour | 'opencode2';
export const CLIENTS: ClientName[] = ['opencode', 'opencode2', 'kilo'];
export const hostOf = (client: ClientName): Flavour => (client === 'opencode2' ? 'opencode' : client);

/** The builds themselves: the packages above them only pick one, in an install script. */
const PINS = {
  opencode: { name: `opencode-linux-${process.arch}`, version: '1.19.5' },
  opencode2: { name: `@opencode/cli-linux-${process.arch}`, version: '2.2.5' },
  kilo: { name: `@kilocode/cli-linux-${process.arch}`, version: '7.7.9' },
};
const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
const KILO_SWITCHED_OFF = ['SESSION_INGEST', 'PRESENCE', 'SHARE', 'CODEBASE_INDEXING'];

export interface ClientOptions extends StageOptions {
  args?: string[];
  /** The id alone decides the tools: a GPT model gets a patch tool in place of `edit` and `write`. */
  model?: string;
  /** Added to the user's config. */
  config?: object;
}

export async function installClient(client: ClientName): Promise<string> {
  return join(await installPinned(PINS[client]), PINS[client].name, 'bin', hostOf(client));
}

function configFor(model: string) {
  const options = { baseURL: `${MODEL_URL}/v1`, apiKey: 'dummy-key-for-the-scripted-model' };
  return {
    autoupdate: false,
    share: 'disabled',
    lsp: false,
    formatter: false,
    // After a snapshot that took 10 s, Kilo waits for an answer that `run` never gives.
    snapshot: false,
    model: `mock/${model}`,
    small_model: `mock/${model}`,
    enabled_providers: ['mock'],
    provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { [model]: { tool_call: true } } } },
  };
}

function envFor(flavour: Flavour): Record<string, string> {
  const off = flavour === 'kilo' ? [...SWITCHED_OFF, ...KILO_SWITCHED_OFF] : SWITCHED_OFF;
  return {
    npm_config_offline: 'true',
    ...Object.fromEntries(off.map((name) => [`${flavour.toUpperCase()}_DISABLE_${name}`, '1'])),
    ...(flavour === 'kilo' && { KILO_TELEMETRY_LEVEL: 'off', KILO_NO_DAEMON: '1' }),
  };
}

/** Without arguments it is the terminal UI. OpenCode 2 gets a server of its own, so that no service outlives the test. */
export function clientHost(client: ClientName, { args = [], model = 'scripted', config }: ClientOptions): Host {
  const flavour = hostOf(client);
  return {
    protocol: chatApi,
    async prepare({ home }) {
      const folder = join(home, '.config', flavour);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${flavour}.json`), JSON.stringify({ ...configFor(model), ...config }));
      const own = client === 'opencode2' ? ['--standalone'] : [];
      return { command: await installClient(client), args: [...args, ...own], env: envFor(flavour) };
    },
  };
}

async function finish(host: Host, options: ClientOptions) {
  const stage = await setStage(host, options);
  const { exitCode, stderr } = await runHeadless(stage, 200_000);
  if (exitCode !== 0) throw new Error(`The client exited ${exitCode}.\n${stderr}`);
  return stage.lanes;
}

/** One headless run. Rejects if the client fails. */
export function runClient(client: ClientName, options: ClientOptions) {
  const args = ['run', ...(client === 'kilo' ? ['--auto'] : []), ...(options.args ?? []), 'go'];
  return finish(clientHost(client, { ...options, args }), options);
}

/** Runs shell `lines` in which `opencode` is OpenCode 2 with its background service, which is stopped afterwards. */
export function runWithService(lines: string, options: ClientOptions) {
  const { protocol, prepare } = clientHost('opencode2', options);
  const script = `trap 'opencode service stop' EXIT; trap 'exit 1' TERM; set -e; ${lines}`;
  async function inShell(places: Places) {
    const { command, env } = await prepare(places);
    return { command: '/bin/sh', args: ['-c', `PATH="$0:$PATH"; ${script}`, dirname(command)], env };
  }
  return finish({ protocol, prepare: inShell }, options);
}
