/** Gemini CLI's captured payloads, with each call's own values put in. */
import { Client, shellOutput, toolCallFor } from '../../hosts/gemini/client.js';
import type { Call, Driver } from '../driver.js';
import { converse, perform } from '../tools.js';

export const geminiDriver: Driver = {
  host: 'gemini',
  subagentTool: 'invoke_agent',

  async play(repo, model, hook) {
    const client = new Client(repo, undefined, hook);

    function make(call: Call) {
      const { tool, input } = toolCallFor(call);
      return client.call(tool, input, () => {
        const { output, exitCode } = perform(repo, call);
        if (call.kind === 'delegate') client.call('complete_task', { result: { response: output } });
        return call.kind === 'shell' ? shellOutput(output, exitCode) : output;
      });
    }

    await converse(model, client.start({ headless: true }), make, () => {
      const { decision, reason } = client.send('AfterAgent');
      return decision === 'deny' ? reason + client.send('BeforeAgent', { prompt: reason }).told : undefined;
    });
    client.send('SessionEnd');
  },
};
