import { beforeAll, describe } from 'vitest';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { secondWordsFor, wordsFor } from '../hosts/opencode/client.js';
import { CLIENTS, hostOf, installClient, runClient } from './rig/opencode/host.js';

// The first test waits for two sessions, and Kilo is slow to start.
describe.each(CLIENTS)('%s', { timeout: 480_000 }, (client) => {
  beforeAll(() => installClient(client));
  const isSecond = client === 'opencode2';
  const words = isSecond ? secondWordsFor : wordsFor;

  conformance(`the real ${client}`, {
    host: hostOf(client),
    subagentTool: isSecond ? 'subagent' : 'task',
    cannotSendBack: !isSecond,
    async play(repo, model) {
      await runClient(client, { project: repo.root, script: scriptOf(model, (call) => words(repo, call)) });
    },
  });
});
