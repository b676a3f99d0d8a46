import type { ModelRequest, ToolResult } from '../script.js';

export type Block =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'tool_result'; tool_use_id: string; content?: Content; is_error?: boolean };

type Content = string | Block[];

interface Message {
  role: string;
  content: Content;
}

/** The part of a Messages API request that the rig reads. */
export interface MessagesBody {
  model: string;
  stream?: boolean;
  system?: Content;
  messages: Message[];
  tools?: { name: string }[];
}

export function readRequest(body: MessagesBody): ModelRequest {
  const { messages } = body;
  const told = messages.filter(({ role }) => role !== 'assistant');
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return {
    opening: textOf(messages.find(({ role }) => role === 'user')?.content),
    text: [body.system, ...told.map(({ content }) => content)].map(textOf).join('\n'),
    news: textOf(blocksOf(fresh)),
    results: resultsOf(blocksOf(fresh), blocksOf(messages)),
    tools: body.tools?.map(({ name }) => name) ?? [],
    body,
  };
}

function blocksOf(messages: Message[]): Block[] {
  return messages.flatMap(({ content }) => (typeof content === 'string' ? { type: 'text', text: content } : content));
}

function textOf(content: Content = ''): string {
  if (typeof content === 'string') return content;
  return content
    .map((block) => {
      if (block.type === 'tool_result') return textOf(block.content);
      return block.type === 'text' ? block.text : `[${block.type}]`;
    })
    .join('\n');
}

/** In the order of the calls, since parallel calls finish in any order. */
function resultsOf(fresh: Block[], all: Block[]): ToolResult[] {
  const results = fresh.filter((block) => block.type === 'tool_result');
  return all
    .filter((block) => block.type === 'tool_use')
    .flatMap(({ id, name, input }) =>
      results
        .filter((result) => result.tool_use_id === id)
        .map((result) => ({ callId: id, tool: name, input, text: textOf(result.content), isError: !!result.is_error })),
    );
}
