import { beforeAll } from 'vitest';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { toolCallFor } from '../hosts/gemini/client.js';
import { installGemini, runGemini } from './rig/gemini/host.js';

beforeAll(async () => void (await installGemini()));

conformance('the real Gemini CLI', {
  host: 'gemini',
  subagentTool: 'invoke_agent',
  async play(repo, model) {
    const report = { tool: 'complete_task', input: { result: { response: 'A scripted report.' } } };
    await runGemini({
      project: repo.root,
      script: { ...scriptOf(model, toolCallFor), agents: { '[orch:': [report] } },
    });
  },
});
