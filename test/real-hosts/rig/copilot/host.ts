import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runHeadless } from '../headless.js';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import { chatApi } from '../opencode/chat-api.js';
import { type Host, type StageOptions, setStage } from '../stage.js';
import { openTerminal } from '../terminal.js';

const PIN = { name: '@github/copilot', version: '1.0.102' };

export interface CopilotOptions extends StageOptions {
  /** By default every tool is allowed. */
  args?: string[];
  /** The person has not trusted the project's folder. */
  untrusted?: boolean;
}

/** Returns the client's path. Call it in `beforeAll` to keep a first download out of a test's time limit. */
export async function installCopilot(): Promise<string> {
  return join(await installPinned(PIN), `${PIN.name}-linux-${process.arch}`, 'copilot');
}

function copilotHost({ args = ['--allow-all-tools'], untrusted }: CopilotOptions, prompt: string[]): Host {
  return {
    protocol: chatApi,
    async prepare({ project, home }) {
      const command = await installCopilot();
      mkdirSync(join(home, '.copilot'), { recursive: true });
      writeFileSync(
        join(home, '.copilot', 'config.json'),
        JSON.stringify({ trustedFolders: untrusted ? [] : [project] }),
      );
      return {
        command,
        args: [...args, ...prompt],
        env: {
          COPILOT_OFFLINE: 'true',
          COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
          COPILOT_PROVIDER_API_KEY: 'dummy-key-for-the-scripted-model',
          COPILOT_MODEL: 'claude-sonnet-4.5',
          // The client unpacks over 200 MB of itself there, which each scratch home would do again.
          COPILOT_CACHE_HOME: join(dirname(command), 'cache'),
        },
      };
    },
  };
}

/** One `copilot -p` run. Rejects unless the client exits 0. */
export async function runCopilot(options: CopilotOptions) {
  const stage = await setStage(copilotHost(options, ['-p', 'go']), options);
  const finished = await runHeadless(stage, 200_000);
  if (finished.exitCode !== 0) throw new Error(`Copilot CLI exited ${finished.exitCode}.\n${finished.stderr}`);
  return { ...finished, lanes: stage.lanes };
}

/** Starts the terminal UI. Always `close` it. */
export async function openCopilot(options: CopilotOptions) {
  const stage = await setStage(copilotHost(options, []), options);
  return { ...(await openTerminal(stage, {})), lanes: stage.lanes };
}
