import type { Host } from '../host.js';
import { codexHooks, dialect } from './adapter.js';
import { codexHome, hooksOff } from './config.js';
import { install, installForUser } from './install.js';
import { codexReader } from './transcript.js';
import { untrusted } from './trust.js';

export const codex: Host = {
  dialect,
  title: 'Codex CLI',
  signs: ['.codex'],
  instructionFiles: ['AGENTS.md', 'AGENTS.override.md'],
  install,
  installForUser,
  homeFolder: codexHome,
  untrusted,
  hooksOff,
  hooks: codexHooks,
  transcripts: codexReader,
};
