import { beforeAll } from 'vitest';
import type { Call } from '../conformance/driver.js';
import { shapeOf } from '../conformance/drivers/claude.js';
import { ruleConformance } from '../conformance/rules.js';
import { scriptOf } from '../conformance/tools.js';
import { installClaude, runClaude } from './rig/index.js';

beforeAll(installClaude);

ruleConformance('the real Claude Code', {
  host: 'claude',
  subagentTool: 'Agent',
  async play(repo, model) {
    const replyFor = (call: Call) => {
      const [tool, input] = shapeOf(repo, call);
      return { tool, input: { ...input } };
    };
    const args = ['--allowedTools', 'Read,Edit,Write,Bash'];
    await runClaude({ project: repo.root, args, script: scriptOf(model, replyFor) });
  },
});
