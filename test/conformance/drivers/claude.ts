/** Claude Code's captured payloads, with each call's own values put in. */
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { claude } from '../../../src/hosts/claude/index.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Repo } from '../../support/repo.js';
import type { Call, Driver } from '../driver.js';
import { converse, perform } from '../tools.js';

const captured = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/claude/${name}.json`, import.meta.url), 'utf8'));

/** The fixture for a call, its input, and the fields of its response that hold the output. */
export function shapeOf(repo: Repo, call: Call): [string, object, ((output: string) => object)?] {
  switch (call.kind) {
    case 'read':
      return ['Read', { file_path: repo.path(call.path) }, (content) => ({ file: { content } })];
    case 'search':
      return ['Grep', { pattern: call.pattern }, (output) => ({ filenames: output.trim().split('\n') })];
    case 'shell':
      return ['Bash', { command: call.command }, (stdout) => ({ stdout })];
    case 'write':
      return ['Write', { file_path: repo.path(call.path), content: call.content }];
    case 'edit':
      return ['Edit', { file_path: repo.path(call.path), old_string: call.from, new_string: call.to }];
    case 'select':
      return ['mcp', { intent_id: call.intent }];
    case 'delegate':
      return ['Agent.foreground', call.input];
  }
}

export const claudeDriver: Driver = {
  host: 'claude',
  subagentTool: 'Agent',

  async play(repo, model, hook = (text, env) => runHook(claude.hooks, text, { ...repo.env, ...env }, repo.root)) {
    const origin = { session_id: randomUUID(), cwd: repo.root };
    const env = { CLAUDE_CODE_SESSION_ATTENDED: '0' };
    const send = (fixture: string, fields = {}) => {
      const printed = hook(JSON.stringify({ ...captured(fixture), ...origin, ...fields }), env);
      return JSON.parse(printed || '{}').hookSpecificOutput ?? {};
    };

    function make(call: Call) {
      const [name, tool_input, responseOf] = shapeOf(repo, call);
      const { tool_name, tool_response } = captured(`PostToolUse.${name}`);
      const use = { tool_name, tool_input, tool_use_id: `toolu_${randomUUID().slice(0, 8)}` };
      const before = send(`PreToolUse.${name}`, use);
      const told = [before.permissionDecisionReason, before.additionalContext];
      if (!before.permissionDecision) {
        const { output, exitCode } = perform(repo, call);
        const response = responseOf ? { ...tool_response, ...responseOf(output) } : tool_response;
        const after =
          exitCode === 0
            ? send(`PostToolUse.${name}`, { ...use, tool_response: response })
            : send('PostToolUseFailure.Bash', { ...use, error: `Exit code ${exitCode}\n${output}` });
        told.push(output, after.additionalContext);
      }
      const batch = send('PostToolBatch.parallel', { tool_calls: [{ ...use, tool_response: told.join('') }] });
      return [...told, batch.additionalContext].join('\n');
    }

    const opening = [send('SessionStart.startup'), send('UserPromptSubmit')].map((one) => one.additionalContext);
    await converse(model, opening.join('\n'), make, () => send('Stop').additionalContext);
    send('SessionEnd.headless');
  },
};
