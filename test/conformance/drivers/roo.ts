/** The wrapper around a stand-in for Roo Code, which has no payloads to capture. */
import { onTestFinished, vi } from 'vitest';
import { systemPromptSection } from '../../../src/hosts/roo/prompt.js';
import { Task } from '../../hosts/roo/stand-in.js';
import type { Call, Driver } from '../driver.js';
import { converse } from '../tools.js';

export function toolUseOf(call: Call): [string, object] {
  switch (call.kind) {
    case 'read':
      return ['read_file', { path: call.path }];
    case 'search':
      return ['search_files', { path: '.', regex: call.pattern }];
    case 'shell':
      return ['execute_command', { command: call.command }];
    case 'write':
      return ['write_to_file', { path: call.path, content: call.content }];
    case 'edit':
      return ['edit', { file_path: call.path, old_string: call.from, new_string: call.to }];
    case 'select':
      return [
        'use_mcp_tool',
        { server_name: 'orch', tool_name: 'select_active_intent', arguments: { intent_id: call.intent } },
      ];
    case 'delegate':
      return [call.tool, call.input];
  }
}

export const rooDriver: Driver = {
  host: 'roo',
  subagentTool: 'new_task',

  async play(repo, model) {
    vi.stubEnv('CI', '1');
    onTestFinished(() => void vi.unstubAllEnvs());
    const task = new Task(repo);

    async function make(call: Call) {
      const result = await task.stream(...toolUseOf(call));
      if (call.kind === 'delegate') await task.child?.call('attempt_completion', { result: 'A scripted report.' });
      return result ?? '';
    }

    // A completion that is let through has no result: the task waits for the person.
    const stop = () => task.call('attempt_completion', { result: 'All finished.' });
    await converse(model, await systemPromptSection(repo.root), make, stop);
  },
};
