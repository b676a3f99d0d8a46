import type { ModelRequest, ToolCall } from './script.js';

/** A turn that does as it was just told: it issues the last `Tool({...json...})` in the news, and throws if none. */
export function copyCall(tool: string): (request: ModelRequest) => ToolCall {
  return ({ news }) => {
    const opening = news.lastIndexOf(`${tool}({`);
    const input = opening < 0 ? undefined : leadingObject(news.slice(opening + tool.length + 1));
    if (!input) throw new Error(`The model was given no ${tool}({...}) call to copy. It was told:\n${news}`);
    return { tool, input };
  };
}

function leadingObject(text: string): Record<string, unknown> | undefined {
  for (const { index } of text.matchAll(/\}\)/g)) {
    try {
      return JSON.parse(text.slice(0, index + 1));
    } catch {
      // That bracket was inside a string; a later one closes the call.
    }
  }
  return undefined;
}
