/** Codex's captured payloads and rollout rows, with each call's own values put in. */
import { randomUUID } from 'node:crypto';
import { CapturedSession, captured, textOfCall } from '../../hosts/codex/support.js';
import type { Call, Driver } from '../driver.js';
import { converse, perform } from '../tools.js';

function shapeOf(call: Call): [fixture: string, input: object] {
  if (call.kind === 'select') return ['mcp', { intent_id: call.intent }];
  if (call.kind === 'delegate') return ['spawn_agent', call.input];
  const { cmd, patch } = textOfCall(call);
  return cmd ? ['Bash', { command: cmd }] : ['apply_patch', { command: patch }];
}

export const codexDriver: Driver = {
  host: 'codex',
  subagentTool: 'spawn_agent',

  async play(repo, model, hook) {
    const session = new CapturedSession(repo, hook);

    function make(call: Call) {
      const [name, tool_input] = shapeOf(call);
      const id = `exec-${randomUUID()}`;
      const use = { tool_input, tool_use_id: id };
      const before = session.send(`PreToolUse.${name}`, use);
      if (before.permissionDecision) return [before.permissionDecisionReason, before.additionalContext].join('\n');
      const { output, exitCode } = perform(repo, call);
      if (name === 'Bash') session.complete('command.slow', { id, aggregated_output: output, exit_code: exitCode });
      if (name === 'spawn_agent')
        session.complete('subagent', { id, agent_thread_id: captured('SubagentStart').agent_id });
      const after = session.send(`PostToolUse.${name}`, name === 'Bash' ? { ...use, tool_response: output } : use);
      if (name === 'spawn_agent') for (const event of ['SubagentStart', 'SubagentStop']) session.send(event);
      return [before.additionalContext, output, after.additionalContext].join('\n');
    }

    const opening = ['SessionStart', 'UserPromptSubmit'].map((event) => session.send(event).additionalContext);
    await converse(model, opening.join('\n'), make, () => {
      const { decision, reason } = session.send('Stop');
      return decision === 'block' ? reason : undefined;
    });
    session.send('SessionEnd');
  },
};
