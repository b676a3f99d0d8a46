import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Flavour } from '../../../../src/hosts/opencode/protocol.js';
import { runHeadless } from '../headless.js';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import { type Host, type StageOptions, setStage } from '../stage.js';
import { chatApi } from './chat-api.js';

/** The builds themselves: the packages above them only pick one, in an install script. */
const PINS = {
  opencode: { name: `opencode-linux-${process.arch}`, version: '1.19.5' },
  kilo: { name: `@kilocode/cli-linux-${process.arch}`, version: '7.7.9' },
};
const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
const KILO_SWITCHED_OFF = ['SESSION_INGEST', 'PRESENCE', 'SHARE', 'CODEBASE_INDEXING'];

export interface ClientOptions extends StageOptions {
  args?: string[];
  /** The id alone decides the tools: a GPT model gets `apply_patch` in place of `edit` and `write`. */
  model?: string;
}

export async function installClient(flavour: Flavour): Promise<string> {
  return join(await installPinned(PINS[flavour]), PINS[flavour].name, 'bin', flavour);
}

function configFor(model: string) {
  const options = { baseURL: `${MODEL_URL}/v1`, apiKey: 'dummy-key-for-the-scripted-model' };
  return {
    autoupdate: false,
    share: 'disabled',
    lsp: false,
    formatter: false,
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

/** Without arguments it is the terminal UI. */
export function clientHost(flavour: Flavour, { args = [], model = 'scripted' }: ClientOptions): Host {
  return {
    protocol: chatApi,
    async prepare({ home }) {
      const folder = join(home, '.config', flavour);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${flavour}.json`), JSON.stringify(configFor(model)));
      return { command: await installClient(flavour), args, env: envFor(flavour) };
    },
  };
}

/** One headless run. Rejects if the client fails. */
export async function runClient(flavour: Flavour, options: ClientOptions) {
  const args = ['run', ...(flavour === 'kilo' ? ['--auto'] : []), ...(options.args ?? []), 'go'];
  const stage = await setStage(clientHost(flavour, { ...options, args }), options);
  const { exitCode, stderr } = await runHeadless(stage, 200_000);
  if (exitCode !== 0) throw new Error(`${flavour} exited ${exitCode}.\n${stderr}`);
  return stage.lanes;
}
