import { join } from 'node:path';
import { LESSONS_FILE } from '../../features/lessons/file.js';
import { namesIn, statOf } from '../../platform/files.js';
import { objectOf, parseOrUndefined } from '../../platform/json.js';
import { addInstructions, unformatted } from '../install/instructions.js';
import { MCP_TOOLS } from '../install/mcp-tools.js';
import { type Plan, WouldShow } from '../install/plan.js';
import { isLocalServer, serverCommand } from '../install/wiring.js';

const RULES_NAME = 'orch.md';

const GLOBAL_SERVER = 'For the tools, add the server "orch mcp" to Roo\'s global MCP settings.';

const RULES = `# orch

This project uses orch. Where neither its MCP server nor the \`orch\` command is there, skip this section.

- At the start of a task, read \`${LESSONS_FILE}\`, unless your prompt already holds orch's lessons.
- Before your first change, call \`list_intents\` (or run \`orch intent list\`). If any is open, call \`select_active_intent\`
  with the one that fits your task (or run \`orch intent show ID\`), and change only files in its scope.
- Read a file again before you overwrite it: other agents may work here too.
- Record a lasting, non-obvious finding with \`record_lesson\`.
`;
const COMMIT_RULE =
  '- Commit new files under `.orchestration/agent_trace` along with your work, and do not edit or delete them.\n';

/** Roo reads a legacy rules file only while `.roo/rules` is empty, so a file of ours there would switch it off. */
function legacyRules(root: string): string | undefined {
  const legacy = ['.roorules', '.clinerules'].map((name) => join(root, name)).find((path) => statOf(path)?.isFile());
  return namesIn(join(root, '.roo', 'rules')).length === 0 ? legacy : undefined;
}

function wireServer(plan: Plan): void {
  const path = join(plan.project.root, '.roo', 'mcp.json');
  const shared = plan.isShared(path);
  const held = objectOf(objectOf(parseOrUndefined(plan.read(path) ?? '')).mcpServers).orch;
  if (shared && held && !isLocalServer(held)) return;
  // Switched off, since a teammate without orch would see a failing server.
  const server = shared ? { command: 'orch', args: ['mcp'], disabled: true } : serverCommand();
  plan.editJson(path, (file) =>
    file.set(['mcpServers', 'orch'], { alwaysAllow: MCP_TOOLS, ...objectOf(held), ...server }),
  );
  if (!shared) plan.exclude(path);
  else
    plan.notes.push(
      `${plan.label(path)} is shared, so its "orch" server looks on the PATH and starts switched off. Switch it on in Roo's MCP view; until then agents use the shell.`,
    );
}

export function install(plan: Plan): void {
  const { root } = plan.project;
  const [legacy, rules] = [legacyRules(root), plan.isLocalOnly ? RULES : RULES + COMMIT_RULE];
  if (legacy) addInstructions(plan, legacy, rules, 'Roo is not told of the intents and lessons.');
  else plan.own(join(root, '.roo', 'rules', RULES_NAME), unformatted(rules));
  const obstacle = plan.attempt(() => wireServer(plan));
  if (obstacle && !(obstacle instanceof WouldShow)) throw obstacle;
  if (obstacle && legacy) throw new WouldShow(obstacle.reason, GLOBAL_SERVER);
  if (obstacle) plan.notes.push(`${obstacle.reason}, so agents use the shell. ${GLOBAL_SERVER}`);
  plan.notes.push(
    'Stock Roo Code has no hooks, so the gate is advisory there and no tool call is recorded. A fork that adds "orch-ledger/roo" enforces and records.',
  );
}
