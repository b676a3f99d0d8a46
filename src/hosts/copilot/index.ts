import type { Host } from '../host.js';
import { copilotHooks, dialect } from './adapter.js';
import { install, installForUser } from './install.js';
import { BORROWED_SETTINGS, HOOK_FILE, homeFolder, hooksOff, untrusted } from './settings.js';

export const copilot: Host = {
  dialect,
  title: 'Copilot CLI',
  signs: ['.github/copilot-instructions.md', '.github/copilot', HOOK_FILE],
  instructionFiles: ['.github/copilot-instructions.md', '.github/instructions/', 'AGENTS.md'],
  install,
  installForUser,
  homeFolder,
  borrowedHooks: BORROWED_SETTINGS,
  untrusted,
  hooksOff,
  hooks: copilotHooks,
};
