import type { Host } from '../host.js';
import { codexHooks, dialect } from './adapter.js';
import { install } from './install.js';
import { codexReader } from './transcript.js';
import { untrusted } from './trust.js';

export const codex: Host = {
  dialect,
  title: 'Codex CLI',
  signs: ['.codex'],
  install,
  untrusted,
  hooks: codexHooks,
  transcripts: codexReader,
};
