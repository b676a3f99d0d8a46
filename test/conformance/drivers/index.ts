import type { Driver } from '../driver.js';
import { claudeDriver } from './claude.js';
import { codexDriver } from './codex.js';
import { copilotDriver } from './copilot.js';
import { geminiDriver } from './gemini.js';
import { kiloDriver, opencodeDriver } from './opencode.js';
import { opencode2Driver } from './opencode-2.js';
import { rooDriver } from './roo.js';

/** The drivers that need no client. Each takes the suite, and the cross-host test. */
export const DRIVERS: Driver[] = [
  claudeDriver,
  codexDriver,
  opencodeDriver,
  kiloDriver,
  opencode2Driver,
  rooDriver,
  geminiDriver,
  copilotDriver,
];
