import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runHeadless } from '../headless.js';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import { type Host, type StageOptions, setStage } from '../stage.js';
import { openTerminal } from '../terminal.js';
import { generateContent } from './generate-content.js';

const PIN = { name: '@google/gemini-cli', version: '0.72.0' };

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

/** Returns the client's path. Call it in `beforeAll` to keep a first download out of a test's time limit. */
export async function installGemini(): Promise<string> {
  return join(await installPinned(PIN), PIN.name, 'bundle', 'gemini.js');
}

/** The person has trusted the project's folder. */
function geminiHost(args: string[]): Host {
  return {
    protocol: generateContent,
    async prepare({ project, home }) {
      mkdirSync(join(home, '.gemini'), { recursive: true });
      const settings = join(home, '.gemini', 'settings.json');
      const held = existsSync(settings) ? JSON.parse(readFileSync(settings, 'utf8')) : {};
      writeFileSync(settings, JSON.stringify({ ...held, ...SETTINGS }));
      writeFileSync(join(home, '.gemini', 'trustedFolders.json'), JSON.stringify({ [project]: 'TRUST_FOLDER' }));
      return {
        command: process.execPath,
        args: [await installGemini(), '--model', 'gemini-2.5-pro', ...args],
        env: { GEMINI_API_KEY: 'dummy-key-for-the-scripted-model', GOOGLE_GEMINI_BASE_URL: MODEL_URL },
      };
    },
  };
}

/** One `gemini -p` run. Rejects unless the client exits 0. */
export async function runGemini(options: StageOptions, approvalMode = 'yolo') {
  const stage = await setStage(geminiHost(['--approval-mode', approvalMode, '-p', 'go']), options);
  const finished = await runHeadless(stage, 200_000);
  if (finished.exitCode !== 0) throw new Error(`Gemini CLI exited ${finished.exitCode}.\n${finished.stderr}`);
  return { ...finished, lanes: stage.lanes };
}

/** Starts the terminal UI. Always `close` it. */
export async function openGemini(options: StageOptions, approvalMode = 'default') {
  const stage = await setStage(geminiHost(['--approval-mode', approvalMode]), options);
  return { ...(await openTerminal(stage, {})), lanes: stage.lanes };
}
