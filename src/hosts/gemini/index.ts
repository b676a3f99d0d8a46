import type { Host } from '../host.js';
import { dialect, geminiHooks } from './adapter.js';
import { homeFolder, install, installForUser, untrusted } from './install.js';
import { geminiReader } from './transcript.js';

export const gemini: Host = {
  dialect,
  title: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
  instructionFiles: ['GEMINI.md'],
  install,
  installForUser,
  homeFolder,
  untrusted,
  hooks: geminiHooks,
  transcripts: geminiReader,
};
