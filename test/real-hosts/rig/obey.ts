import { copyCall } from './copy-call.js';
import type { ModelRequest, Reply, Turn } from './script.js';

const SPARE_TURNS = 12;

/**
 * Turns that work through `plan`, but make a call of one of `tools` whenever they are handed one, so a test does not
 * depend on when a hook speaks. Once `Agent` has been called the rest of the plan is the subagent's, and is dropped.
 */
export function obeying(tools: string[], plan: Reply[], closing = 'All finished.'): Turn[] {
  const left = [...plan];
  const turn = (request: ModelRequest): Reply => {
    const tool = tools.find((name) => request.news.includes(`${name}({`));
    if (tool === 'Agent') left.length = 0;
    return tool ? copyCall(tool)(request) : (left.shift() ?? { text: closing });
  };
  return Array.from({ length: plan.length + SPARE_TURNS }, () => turn);
}
