/** For drivers. */
import type { Reply, Script } from '../real-hosts/rig/script.js';
import { CLI, type Repo } from '../support/repo.js';
import type { Call, Model } from './driver.js';

const MAX_TURNS = 40;

/** For a real client: the model as a script for the rig. `replyFor` puts a call in the host's words. */
export function scriptOf(model: Model, replyFor: (call: Call) => Reply): Script {
  const main = Array.from({ length: MAX_TURNS }, (_, index) => async (request) => {
    const call = await model(index === 0 ? request.text : request.news);
    return call ? replyFor(call) : { text: 'All finished.' };
  });
  return { main, agents: { '[orch:': [{ text: 'A scripted report.' }] } };
}

/** Without a client: one turn. `make` gives what the model is told of a call, and `stop` why it must go on, if it must. */
export async function converse(
  model: Model,
  opening: string,
  make: (call: Call) => string | Promise<string>,
  stop: () => string | undefined | Promise<string | undefined>,
) {
  let news: string | undefined = opening;
  for (let turns = 0; news !== undefined && turns < MAX_TURNS; turns++) {
    const call = await model(news);
    news = await (call ? make(call) : stop());
  }
}

/** Without a client: what the real MCP server answers to `select_active_intent`. */
export function askServer(repo: Repo, intent: string): string {
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '0' } };
  const messages = [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'select_active_intent', arguments: { intent_id: intent } } },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const replies = repo.run(process.execPath, [CLI, 'mcp'], input).stdout.trim().split('\n');
  return replies.map((line) => JSON.parse(line)).find(({ id }) => id === 2).result.content[0].text;
}

/** Without a client: does a call's work for real, and gives its plain output and exit code. */
export function perform(repo: Repo, call: Call): { output: string; exitCode: number } {
  const ok = (output = '') => ({ output, exitCode: 0 });
  const run = (program: string, ...args: string[]) => {
    const { stdout, stderr, status } = repo.run(program, args);
    return { output: stdout + stderr, exitCode: status ?? 1 };
  };
  switch (call.kind) {
    case 'read':
      return ok(repo.read(call.path));
    case 'search':
      return run('git', 'grep', '-l', call.pattern);
    case 'shell':
      return run('sh', '-c', call.command);
    case 'write':
      repo.write(call.path, call.content);
      return ok();
    case 'edit':
      repo.write(call.path, repo.read(call.path).split(call.from).join(call.to));
      return ok();
    case 'select':
      return ok(askServer(repo, call.intent));
    case 'delegate':
      return ok('A scripted report.');
  }
}
