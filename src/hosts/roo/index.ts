import type { Host } from '../host.js';
import { dialect } from './dialect.js';
import { install } from './install.js';

export const roo: Host = {
  dialect,
  title: 'Roo Code',
  signs: ['.roo', '.roomodes', '.roorules', '.rooignore'],
  instructionFiles: ['AGENTS.md', '.roo/rules/', '.roorules', '.clinerules'],
  install,
};
