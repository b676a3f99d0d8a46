import { beforeAll } from 'vitest';
import type { Call, Driver } from '../conformance/driver.js';
import { shapeOf } from '../conformance/drivers/claude.js';
import { ruleConformance } from '../conformance/rules.js';
import { conformance } from '../conformance/suite.js';
import { scriptOf } from '../conformance/tools.js';
import { installClaude, runClaude } from './rig/index.js';

const SETTINGS = '.claude/settings.local.json';
const TOOLS = { select: 'mcp__orch__select_active_intent', delegate: 'Agent' };

beforeAll(installClaude);

const asWired: Driver = {
  host: 'claude',
  subagentTool: 'Agent',
  refusesStaleWrites: true,
  async play(repo, model) {
    const replyFor = (call: Call) => {
      const [tool, input] = shapeOf(repo, call);
      return { tool: TOOLS[call.kind] ?? tool, input: { ...input } };
    };
    await runClaude({
      project: repo.root,
      args: ['--allowedTools', 'Read,Grep,Edit,Write,Bash,Agent'],
      env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
      script: scriptOf(model, replyFor),
    });
  },
};

ruleConformance('the real Claude Code', asWired);

// The suite has the model make the subagent's call, which the mod would make itself.
conformance('the real Claude Code, with hooks alone', {
  ...asWired,
  play(repo, model) {
    repo.write(SETTINGS, JSON.stringify({ ...JSON.parse(repo.read(SETTINGS)), enabledPlugins: {} }));
    return asWired.play(repo, model);
  },
});
