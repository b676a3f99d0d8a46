import { beforeAll, describe } from 'vitest';
import { FLAVOURS } from '../../src/hosts/opencode/protocol.js';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { wordsFor } from '../hosts/opencode/client.js';
import { installClient, runClient } from './rig/opencode/host.js';

// The first test waits for two sessions, and Kilo is slow to start.
describe.each(FLAVOURS)('%s', { timeout: 480_000 }, (host) => {
  beforeAll(() => installClient(host));

  conformance(`the real ${host}`, {
    host,
    subagentTool: 'task',
    cannotSendBack: true,
    async play(repo, model) {
      await runClient(host, { project: repo.root, script: scriptOf(model, (call) => wordsFor(repo, call)) });
    },
  });
});
