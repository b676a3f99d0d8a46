import { beforeAll, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { installClaude, type ModelRequest, runClaude } from './rig/index.js';

const LESSON = '`npm run migrate` fails here (no such script); use `npm run db:migrate`.';
const MARKER = '[lane:explore]';
const args = ['--allowedTools', 'Bash,Agent'];
const bash = (command: string) => ({ tool: 'Bash', input: { command } });

beforeAll(installClaude);

it('gives a lesson from one Claude Code session to the next, to its Explore subagent, and once as a hint', async () => {
  const repo = Repo.create({ 'package.json': JSON.stringify({ scripts: { 'db:migrate': 'echo migrated' } }) });
  const seen: Record<string, ModelRequest> = {};
  const noting =
    <Reply>(name: string, reply: Reply) =>
    (request: ModelRequest) => {
      seen[name] = request;
      return reply;
    };
  const [wrong, right] = [bash('npm run migrate'), bash('npm run db:migrate')];
  await runClaude({ project: repo.root, args, script: { main: [noting('first', wrong), right, wrong, right] } });
  expect(seen.first?.text).not.toContain(LESSON);

  const explore = {
    tool: 'Agent',
    input: { subagent_type: 'Explore', description: 'Look', prompt: `${MARKER} Look.` },
  };
  const main = [noting('next', wrong), noting('hinted', wrong), noting('repeated', explore)];
  const agents = { [MARKER]: [noting('subagent', { text: 'Nothing here.' })] };
  await runClaude({ project: repo.root, args, script: { main, agents } });

  expect(seen.next?.text).toContain(LESSON);
  expect(seen.subagent?.text).toContain(LESSON);
  expect(seen.hinted?.news).toContain(LESSON);
  expect(seen.repeated?.news).not.toContain(LESSON);
});
