import type { Host } from '../host.js';
import { dialect, geminiHooks } from './adapter.js';
import { install, installForUser } from './install.js';
import { homeFolder } from './settings.js';
import { geminiReader } from './transcript.js';
import { hooksOff, untrusted } from './trust.js';

export const gemini: Host = {
  dialect,
  title: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
  instructionFiles: ['GEMINI.md'],
  install,
  installForUser,
  homeFolder,
  untrusted,
  hooksOff,
  hooks: geminiHooks,
  transcripts: geminiReader,
};
