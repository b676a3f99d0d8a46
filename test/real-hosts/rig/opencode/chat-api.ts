import { json } from 'node:stream/consumers';
import { ulid } from 'ulid';
import type { Protocol } from '../model-server.js';
import type { ModelRequest, Step } from '../script.js';

interface Message {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_call_id?: string;
  /** A `custom` tool takes text and not JSON. In a script that is its `input.text`. */
  tool_calls?: {
    id: string;
    function?: { name: string; arguments: string };
    custom?: { name: string; input: string };
  }[];
}

interface ChatBody {
  model: string;
  messages: Message[];
  tools?: { function?: { name: string }; custom?: { name: string } }[];
}

const textOf = ({ content }: Message) =>
  Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? '');

function readRequest(body: ChatBody): ModelRequest {
  const { messages } = body;
  const spoke = messages.findLastIndex(({ role }) => role === 'assistant');
  const fresh = messages.slice(spoke + 1);
  const told = messages.filter(({ role }) => role !== 'assistant');
  const results = (messages[spoke]?.tool_calls ?? []).flatMap(({ id, function: call, custom }) =>
    fresh
      .filter(({ tool_call_id }) => tool_call_id === id)
      // This format has no mark for an error.
      .map((one) => ({
        callId: id,
        tool: (call ?? custom)?.name ?? '',
        input: call ? JSON.parse(call.arguments) : { text: custom?.input },
        text: textOf(one),
        isError: false,
      })),
  );
  return {
    opening: told.filter(({ role }) => role === 'user').map(textOf)[0] ?? '',
    text: told.map(textOf).join('\n'),
    news: fresh.map(textOf).join('\n'),
    results,
    tools: body.tools?.map((tool) => (tool.function ?? tool.custom)?.name ?? '') ?? [],
    body,
  };
}

function deltaOf(step: Step, index: number, { tools }: ChatBody) {
  if ('text' in step) return { role: 'assistant', content: step.text };
  const call = tools?.some(({ custom }) => custom?.name === step.tool)
    ? { type: 'custom', custom: { name: step.tool, input: step.input?.text } }
    : { type: 'function', function: { name: step.tool, arguments: JSON.stringify(step.input ?? {}) } };
  return { role: 'assistant', tool_calls: [{ index, id: `call_${ulid()}`, ...call }] };
}

/** As much of the Chat Completions API as the clients need. */
export const chatApi: Protocol = async (request, response, lanes) => {
  if (!request.url?.endsWith('/chat/completions')) return void response.writeHead(404).end();
  const body = (await json(request)) as ChatBody;
  const steps = await lanes.answer(readRequest(body));
  const head = { id: ulid(), object: 'chat.completion.chunk', created: 1, model: body.model };
  const send = (delta: object, finish_reason: string | null) =>
    response.write(`data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const [index, step] of steps.entries()) send(deltaOf(step, index, body), null);
  send({}, steps.some((step) => 'tool' in step) ? 'tool_calls' : 'stop');
  response.end('data: [DONE]\n\n');
};
