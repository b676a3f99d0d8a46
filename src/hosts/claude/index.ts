import type { Host } from '../host.js';
import { claudeHooks, dialect } from './adapter.js';
import { homeFolder, install, installForUser, untrusted } from './install.js';
import { hooksOff } from './switches.js';
import { claudeReader } from './transcript.js';

export const claude: Host = {
  dialect,
  title: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md'],
  instructionFiles: ['CLAUDE.md', '.claude/CLAUDE.md', '.claude/rules/', 'CLAUDE.local.md'],
  install,
  installForUser,
  homeFolder,
  inheritsHooks: true,
  untrusted,
  hooksOff,
  hooks: claudeHooks,
  transcripts: claudeReader,
};
