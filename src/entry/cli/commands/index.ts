import type { Subcommand } from '../../../engine/feature.js';
import { backtestCommand } from './backtest.js';
import { blameCommand } from './blame.js';
import { demoCommand } from './demo.js';
import { doctorCommand } from './doctor.js';
import { exportCommand } from './export.js';
import { hookCommand } from './hook.js';
import { importCommand } from './import.js';
import { initCommand } from './init.js';
import { logCommand } from './log.js';
import { mcpCommand } from './mcp.js';
import { packCommand } from './pack.js';
import { purgeCommand } from './purge.js';
import { replayCommand } from './replay.js';
import { reportCommand } from './report.js';
import { statsCommand } from './stats.js';
import { statusCommand } from './status.js';
import { switchCommand } from './switch.js';
import { uninstallCommand } from './uninstall.js';
import { verifyCommand } from './verify.js';
import { watchCommand } from './watch.js';

/** The commands that belong to no one feature. Within a job, `--help` lists them in this order. */
export const COMMANDS: readonly Subcommand[] = [
  statusCommand,
  logCommand,
  replayCommand,
  statsCommand,
  blameCommand,
  reportCommand,
  exportCommand,
  backtestCommand,
  watchCommand,
  initCommand,
  importCommand,
  doctorCommand,
  demoCommand,
  switchCommand,
  uninstallCommand,
  verifyCommand,
  packCommand,
  purgeCommand,
  hookCommand,
  mcpCommand,
];
