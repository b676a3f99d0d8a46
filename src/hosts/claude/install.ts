import { join } from 'node:path';
import { HOOK_PATH } from '../../install/package-files.js';
import type { Plan } from '../../install/plan.js';
import { hookCommand, wireHook } from '../../install/wiring.js';
import type { JsonObject } from '../../support/json.js';
import type { Installer } from '../installer.js';
import { wireServer } from './mcp-wiring.js';

/** `PostToolBatch` is the only word of calls that the client refused, and of where a parallel batch ends. */
const EVENTS = [
  ...['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd', 'SubagentStart', 'SubagentStop'],
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch'],
];

function handlerFor(shared: boolean): JsonObject {
  // With `args` no shell reads the paths, which Windows needs. Elsewhere one string also suits clients without `args`.
  const direct = process.platform === 'win32' && !shared;
  return {
    type: 'command',
    ...(direct
      ? { command: process.execPath, args: [HOOK_PATH, 'claude'] }
      : { command: hookCommand('claude', shared) }),
  };
}

/** The local settings at the top of the work tree are the only ones that load wherever the client starts. */
function install(plan: Plan): void {
  const path = join(plan.top, '.claude', 'settings.local.json');
  const shared = plan.isTracked(path);
  plan.editJson(path, (settings) => {
    for (const event of EVENTS) wireHook(settings, event, handlerFor(shared));
    settings.include(['permissions', 'allow'], 'Bash(orch intent select:*)');
    if (!shared) wireServer(plan, settings);
  });
  if (shared)
    plan.notes.push(
      `Git tracks ${plan.label(path)}, so its hooks look for "orch" on the PATH, which is slower, and agents select intents from the shell.`,
    );
  else plan.exclude(path);
}

export const claudeInstaller: Installer = {
  name: 'claude',
  title: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md'],
  install,
};
