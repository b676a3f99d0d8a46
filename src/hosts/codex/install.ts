import { join } from 'node:path';
import type { Environment, Scope } from '../host.js';
import { addInstructions } from '../install/instructions.js';
import type { Plan } from '../install/plan.js';
import { hookCommand, serverCommand, type Wired, wireHook } from '../install/wiring.js';
import { codexHome, hooksTop, TRUST_HOOKS } from './trust.js';

const EVENTS = [
  ...['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd', 'SubagentStart', 'SubagentStop'],
  ...['PreToolUse', 'PostToolUse'],
];

/** By default the client cuts the middle out of context past 2,500 tokens, and a briefing can be longer. */
const BRIEFING_TOKENS = 8000;

/** By default the client kills this one hook after a second, which a busy machine can take to start Node. */
const SESSION_END_SECONDS = 3;

/** The client's own prompt forbids subagents unless this file asks for them, and it lists no MCP tool up front. */
const INSTRUCTIONS = `This project uses orch, a hook around your tools. If no message from orch appears, skip this section.

- When orch hands you a \`spawn_agent\` call, you are asked and allowed to delegate that work to a subagent. Wait for its report.
- When orch asks for an intent, call \`mcp__orch__select_active_intent\`, or run \`orch intent select ID\`.
- Record a lasting finding with \`mcp__orch__record_lesson\`, or run \`orch lessons add TEXT\`.`;

const OUR_BLOCK = /# orch: begin[\s\S]*# orch: end\r?\n?/;
/** TOML lets a table be defined once, and an inline table is closed to additions. */
const CLASHES = /^\s*(\[?\s*mcp_servers\s*\.\s*["']?orch["']?\s*[\].=]|mcp_servers\s*=|orch\s*=\s*\{)/m;

function wireHooks(plan: Plan, path: string, scope: Wired['scope']): void {
  plan.editJson(path, (file) => {
    for (const event of EVENTS) {
      const limit = event.endsWith('Start') && { additionalContextLimit: BRIEFING_TOKENS };
      const time = event === 'SessionEnd' && { timeout: SESSION_END_SECONDS };
      wireHook(file, event, {
        type: 'command',
        command: hookCommand('codex', { scope, event, anyShell: true }),
        ...limit,
        ...time,
      });
    }
  });
  if (scope === 'shared')
    plan.notes.push(`${plan.label(path)} is shared, so its hooks look for "orch" on the PATH, which is slower.`);
  else plan.exclude(path);
}

/** A shared file gets no server, since it would fail to start for a teammate without `orch`. */
function wireServer(plan: Plan, path: string, scope: Scope): void {
  const theirs = plan.read(path)?.replace(OUR_BLOCK, '');
  const clashes = CLASHES.test(theirs ?? '');
  if (clashes || plan.isShared(path)) {
    if (theirs !== undefined) plan.write(path, theirs);
    const why = clashes ? 'has its own entry in the way' : 'is shared';
    plan.notes.push(`${plan.label(path)} ${why}, so it gets no MCP server. Agents can select intents from the shell.`);
    return;
  }
  // JSON's strings and arrays are TOML's too.
  const settings = Object.entries({ ...serverCommand(scope), default_tools_approval_mode: 'approve' });
  const lines = settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  // The client adds tables to the user's file, and would put them above a comment that ends it.
  plan.block(path, ['[mcp_servers.orch]', ...lines].join('\n'), (line) => `# ${line}`, scope === 'user');
  plan.exclude(path);
}

export function install(plan: Plan): void {
  const top = hooksTop(plan.top);
  const hooks = join(top, '.codex', 'hooks.json');
  wireHooks(plan, hooks, plan.isShared(hooks) ? 'shared' : 'local');
  if (top !== plan.top) plan.notes.push(`Codex reads hooks only from the main checkout, so they are in ${hooks}.`);
  wireServer(plan, join(plan.top, '.codex', 'config.toml'), 'project');
  // Where an override has any text, the client reads it in place of AGENTS.md.
  const override = join(plan.project.root, 'AGENTS.override.md');
  const instructions =
    plan.obstacleTo(override) || plan.read(override)?.trim() ? override : join(plan.project.root, 'AGENTS.md');
  addInstructions(
    plan,
    instructions,
    INSTRUCTIONS,
    'Codex delegates only if your prompt or your own AGENTS.md allows it.',
  );
  plan.notes.push(`Codex needs your trust: start it here, trust the project, then ${TRUST_HOOKS}`);
}

/** The user's AGENTS.md is left alone: its text would reach the model in every repository. */
export function installForUser(plan: Plan, env: Environment, home: string): void {
  wireHooks(plan, join(codexHome(env, home), 'hooks.json'), 'user');
  wireServer(plan, join(codexHome(env, home), 'config.toml'), 'user');
  plan.notes.push(
    `Codex needs your trust: start it and ${TRUST_HOOKS}`,
    'Codex delegates only where AGENTS.md allows it. "orch init --host codex" adds that to a project, once for the team.',
  );
}
