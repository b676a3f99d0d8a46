/** The suite through the wired command, once for each process that can answer it. */
import { once } from 'node:events';
import { startServer, viaClient, viaServer } from '../served/support.js';
import { claudeDriver } from './drivers/claude.js';
import { codexDriver } from './drivers/codex.js';
import { copilotDriver } from './drivers/copilot.js';
import { geminiDriver } from './drivers/gemini.js';
import { conformance } from './suite.js';

for (const driver of [claudeDriver, codexDriver, geminiDriver, copilotDriver]) {
  const { host } = driver;

  conformance(`${host}, answered by the server alone`, {
    ...driver,
    async play(repo, model) {
      const server = await startServer(repo);
      await driver.play(repo, model, (payload, env) => viaServer(repo, payload, { host, env }));
      // It refreshes the lessons after its last answer, and the next session is to find them.
      server.stdin.end();
      await once(server, 'exit');
    },
  });

  conformance(`${host}, answered by Node`, {
    ...driver,
    play: (repo, model) => driver.play(repo, model, (payload, env) => viaClient(repo, payload, { host, env })),
  });
}
