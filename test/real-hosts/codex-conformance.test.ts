import { beforeAll } from 'vitest';
import type { Call, Driver } from '../conformance/driver.js';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { textOfCall } from '../hosts/codex/support.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';
import type { Reply } from './rig/script.js';

beforeAll(installCodex);

function fromScript(call: Call): Reply {
  if (call.kind === 'select') return scripted('mcp__orch__select_active_intent', { intent_id: call.intent });
  if (call.kind === 'delegate') return { tool: `collaboration.${call.tool}`, input: call.input };
  const { cmd, patch } = textOfCall(call);
  return cmd ? scripted('exec_command', { cmd }) : scripted('apply_patch', patch);
}

function directly(call: Call): Reply {
  if (call.kind === 'select') return { tool: 'mcp__orch.select_active_intent', input: { intent_id: call.intent } };
  if (call.kind === 'delegate') return { tool: `multi_agent_v1.${call.tool}`, input: call.input };
  const { cmd, patch } = textOfCall(call);
  return cmd ? { tool: 'exec_command', input: { cmd } } : { tool: 'apply_patch', input: { raw: patch } };
}

const driverFor = (replyFor: (call: Call) => Reply, model?: string): Driver => ({
  host: 'codex',
  subagentTool: 'spawn_agent',
  async play(repo, next) {
    await runCodex({ project: repo.root, model, script: scriptOf(next, replyFor) });
  },
});

conformance('the real Codex, with tools called from scripts', driverFor(fromScript));
conformance('the real Codex, with tools called directly', driverFor(directly, 'gpt-5.5'));
