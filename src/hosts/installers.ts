import { claudeInstaller } from './claude/install.js';
import { codexInstaller } from './codex/install.js';
import { geminiInstaller } from './gemini/install.js';
import type { Installer } from './installer.js';
import { kiloInstaller, opencodeInstaller } from './opencode/install.js';
import { rooInstaller } from './roo/install.js';

export const INSTALLERS: readonly Installer[] = [
  claudeInstaller,
  codexInstaller,
  opencodeInstaller,
  kiloInstaller,
  rooInstaller,
  geminiInstaller,
];

export const DEFAULT_INSTALLER: Installer = claudeInstaller;

/** The default host's stand-in, for the demo. */
export { type Reply, ScriptedSession } from './claude/scripted.js';
