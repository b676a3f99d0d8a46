import { join } from 'node:path';
import type { JsonEdit } from '../../install/json-edit.js';
import { HOOK_PATH, shellWord } from '../../install/package-files.js';
import type { Plan } from '../../install/plan.js';
import { arrayOf, type JsonObject, objectOf, stringsOf } from '../../support/json.js';
import type { Installer } from '../installer.js';
import { wireServer } from './mcp-wiring.js';

/** `PostToolBatch` is the only word of calls that the client refused, and of where a parallel batch ends. */
const EVENTS = [
  ...['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd', 'SubagentStart', 'SubagentStop'],
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch'],
];

const PORTABLE = 'if command -v orch >/dev/null 2>&1; then orch hook claude; fi';

function handlerFor(shared: boolean): JsonObject {
  if (shared) return { type: 'command', command: PORTABLE };
  // With `args` no shell reads the paths, which Windows needs. Elsewhere one string also suits clients without `args`.
  if (process.platform === 'win32') return { type: 'command', command: process.execPath, args: [HOOK_PATH, 'claude'] };
  return { type: 'command', command: `${shellWord(process.execPath)} ${shellWord(HOOK_PATH)} claude` };
}

function isOurs(handler: unknown): boolean {
  const { command, args } = objectOf(handler);
  return command === PORTABLE || /[\\/]dist[\\/]hook\.cjs'? claude$/.test(stringsOf(command, args).join(' '));
}

/** Replaces an earlier handler of ours where it stands, since Node or the package may have moved. */
function wire(settings: JsonEdit, event: string, handler: JsonObject): void {
  const groups = settings.list(['hooks', event]).map((group) => arrayOf(objectOf(group).hooks));
  const group = groups.findIndex((handlers) => handlers.some(isOurs));
  if (group < 0) settings.include(['hooks', event], { hooks: [handler] });
  else settings.set(['hooks', event, group, 'hooks', groups[group]?.findIndex(isOurs) ?? 0], handler);
}

/** The local settings at the top of the work tree are the only ones that load wherever the client starts. */
function install(plan: Plan): void {
  const path = join(plan.top, '.claude', 'settings.local.json');
  const shared = plan.isTracked(path);
  plan.editJson(path, (settings) => {
    for (const event of EVENTS) wire(settings, event, handlerFor(shared));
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
