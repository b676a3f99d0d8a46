import type { Host } from '../host.js';
import { codexHooks, dialect } from './adapter.js';
import { install, installForUser } from './install.js';
import { codexReader } from './transcript.js';
import { codexHome, untrusted } from './trust.js';

export const codex: Host = {
  dialect,
  title: 'Codex CLI',
  signs: ['.codex'],
  instructionFiles: ['AGENTS.md', 'AGENTS.override.md'],
  install,
  installForUser,
  homeFolder: codexHome,
  untrusted,
  hooks: codexHooks,
  transcripts: codexReader,
};
