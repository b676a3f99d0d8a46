/** The captured payloads of OpenCode 2, through the plugin. */
import { secondWordsFor } from '../../hosts/opencode/client.js';
import { SecondClient, shape } from '../../hosts/opencode/second-client.js';
import type { Call, Driver } from '../driver.js';
import { converse, perform } from '../tools.js';

/** The fixture of each call's result. No search was captured, and its result is plain text like a read's. */
const RESULTS = {
  read: 'read',
  search: 'read',
  shell: 'shell',
  select: 'mcp',
  edit: 'edit',
  write: 'write',
  delegate: 'subagent',
};

export const opencode2Driver: Driver = {
  host: 'opencode',
  title: 'opencode 2',
  subagentTool: 'subagent',

  async play(repo, model) {
    const client = await SecondClient.open(repo);
    const session = client.create();

    async function work(call: Call) {
      const { output, exitCode } = perform(repo, call);
      const { result } = shape(`after.${RESULTS[call.kind]}`);
      if (call.kind === 'delegate') {
        result.metadata.sessionID = client.create('child', { parentID: session });
        await client.prompt(result.metadata.sessionID);
        await client.stop(result.metadata.sessionID);
      } else if (output) result.content = [{ type: 'text', text: output }];
      if (call.kind === 'shell') result.metadata.exit = exitCode;
      return result;
    }

    function make(call: Call) {
      const { tool, input } = secondWordsFor(repo, call);
      return client.call(session, tool, input, () => work(call));
    }

    await converse(model, await client.prompt(session), make, () => client.stop(session));
    await client.end();
  },
};
