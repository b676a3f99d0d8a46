/** The captured payloads of OpenCode and of Kilo, through the plugin. */
import { Client, captured, wordsFor } from '../../hosts/opencode/client.js';
import type { Call, Driver } from '../driver.js';
import { perform } from '../tools.js';

/** The fixture of each call's result. No search was captured, and its result is plain text like a read's. */
const RESULTS = { read: '04', search: '04', shell: '10', select: '15', edit: '18', write: '23', delegate: '37' };

function driverOf(host: string): Driver {
  return {
    host,
    subagentTool: 'task',
    cannotSendBack: true,

    async play(repo, model) {
      const client = new Client(repo, host);
      const session = client.create();

      async function work(call: Call) {
        const { output, exitCode } = perform(repo, call);
        const result = captured(host, RESULTS[call.kind]).output;
        if (call.kind === 'select') result.content[0].text = output;
        else if (call.kind === 'delegate') {
          result.metadata.sessionId = client.create({ parentID: session });
          await client.prompt(result.metadata.sessionId);
          await client.idle(result.metadata.sessionId);
        } else result.output = output || result.output;
        if (call.kind === 'shell') result.metadata.exit = exitCode;
        return result;
      }

      function make(call: Call) {
        const { tool, input } = wordsFor(repo, call);
        return client.call(session, tool, input, () => work(call));
      }

      for (let call = await model(await client.prompt(session)); call; ) call = await model(await make(call));
      await client.idle(session);
    },
  };
}

export const opencodeDriver = driverOf('opencode');
export const kiloDriver = driverOf('kilo');
