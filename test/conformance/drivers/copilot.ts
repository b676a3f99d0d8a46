/** Copilot CLI's captured payloads, with each call's own values put in. */
import { Client, exited, toolCallFor } from '../../hosts/copilot/client.js';
import type { Call, Driver } from '../driver.js';
import { converse, perform } from '../tools.js';

export const copilotDriver: Driver = {
  host: 'copilot',
  subagentTool: 'task',

  async play(repo, model, hook) {
    const client = new Client(repo, hook);

    function make(call: Call) {
      const made = toolCallFor(repo, call);
      return client.call(made, () => {
        const { output, exitCode } = perform(repo, call);
        if (call.kind === 'delegate') client.subagent(call.input.prompt, output);
        return made.tool === 'bash' ? exited(output.trimEnd(), exitCode) : output;
      });
    }

    await converse(model, client.start(), make, () => {
      const { decision, reason } = client.send('agentStop');
      return decision === 'block' ? reason + client.send('userPromptSubmitted', { prompt: reason }).told : undefined;
    });
    client.send('sessionEnd', { reason: 'complete' });
  },
};
