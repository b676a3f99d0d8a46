import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPinned } from '../install.js';
import { MODEL_URL } from '../namespace.js';
import type { Host, StageOptions } from '../stage.js';
import { messagesApi } from './messages-api.js';

const PIN = { name: '@anthropic-ai/claude-code', version: '2.1.358' };
const API_KEY = 'dummy-key-for-the-scripted-model';

export interface ClaudeOptions extends StageOptions {
  /** Further arguments for the client. The permission mode is `default` unless they name another. */
  args?: string[];
  /** Whether the person has already trusted the project's folder. True by default. */
  trusted?: boolean;
}

/** Returns the client's path. Call it in `beforeAll` to keep a first download out of a test's time limit. */
export async function installClaude(): Promise<string> {
  const modules = await installPinned(PIN);
  const builds = ['', '-musl'].map((libc) => join(modules, `${PIN.name}-linux-${process.arch}${libc}`, 'claude'));
  const binary = builds.find(existsSync);
  if (!binary) throw new Error(`${modules} holds no Linux build of Claude Code for ${process.arch}.`);
  return binary;
}

export function claudeHost({ args = [], trusted = true }: ClaudeOptions, modeArgs: string[] = []): Host {
  // The UI would start in auto mode, whose server-side safety check a scripted model cannot give.
  const permissions = args.some((arg) => arg.startsWith('--permission-mode')) ? [] : ['--permission-mode', 'default'];
  return {
    protocol: messagesApi,
    async prepare({ project, home, tmp }) {
      const config = join(home, '.claude');
      answerFirstRunQuestions(config, project, trusted);
      return {
        command: await installClaude(),
        args: [...modeArgs, ...permissions, ...args],
        env: {
          CLAUDE_CONFIG_DIR: config,
          CLAUDE_CODE_TMPDIR: tmp,
          ANTHROPIC_API_KEY: API_KEY,
          ANTHROPIC_BASE_URL: MODEL_URL,
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
          DISABLE_AUTOUPDATER: '1',
        },
      };
    },
  };
}

/** Keeps what an earlier run left in a shared home. */
function answerFirstRunQuestions(config: string, project: string, trusted: boolean): void {
  const file = join(config, '.claude.json');
  const state = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  if (state.projects?.[project]?.hasTrustDialogAccepted === trusted) return;
  const answers = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { ...state.projects, [project]: { hasTrustDialogAccepted: trusted } },
  };
  mkdirSync(config, { recursive: true });
  writeFileSync(file, JSON.stringify({ ...state, ...answers }));
}
