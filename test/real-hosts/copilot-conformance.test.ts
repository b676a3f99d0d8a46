import { beforeAll } from 'vitest';
import type { Call, Driver } from '../conformance/driver.js';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { textOfCall } from '../hosts/codex/support.js';
import { toolCallFor } from '../hosts/copilot/client.js';
import type { Repo } from '../support/repo.js';
import { installCopilot, runCopilot } from './rig/copilot/host.js';
import type { ToolCall } from './rig/script.js';

beforeAll(async () => void (await installCopilot()));

function patching(repo: Repo, call: Call): ToolCall {
  if (call.kind === 'search') return { tool: 'rg', input: { pattern: call.pattern } };
  const plain = toolCallFor(repo, call);
  if ((call.kind !== 'write' && call.kind !== 'edit') || plain.tool === 'bash') return plain;
  return { tool: 'apply_patch', input: { text: textOfCall(call).patch } };
}

/** The model's name decides which tools the client offers. */
function driverFor(COPILOT_MODEL: string, callFor: typeof toolCallFor): Driver {
  return {
    host: 'copilot',
    subagentTool: 'task',
    async play(repo, model) {
      const script = scriptOf(model, (call) => callFor(repo, call));
      await runCopilot({ project: repo.root, script, env: { COPILOT_MODEL } });
    },
  };
}

conformance('the real Copilot CLI, with create and edit', driverFor('claude-sonnet-4.5', toolCallFor));
conformance('the real Copilot CLI, with apply_patch', driverFor('gpt-5.4', patching));
