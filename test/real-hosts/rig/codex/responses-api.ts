import { json } from 'node:stream/consumers';
import { ulid } from 'ulid';
import { textOf } from '../../../../src/platform/json.js';
import type { Protocol } from '../model-server.js';
import type { ModelRequest, Step } from '../script.js';

interface Tool {
  name: string;
  tools?: Tool[];
}

interface Item {
  type: string;
  role?: string;
  name?: string;
  call_id?: string;
  input?: string;
  arguments?: string;
  output?: unknown;
  content?: { text?: string; encrypted_content?: string }[];
  tools?: Tool[];
}

const isModels = ({ type, role }: Item) => role === 'assistant' || type.endsWith('_call');
const said = ({ content = [], output }: Item) =>
  textOf(output) + content.map((part) => part.text ?? part.encrypted_content).join('\n');
const namesOf = (tools: Tool[] = []): string[] =>
  tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : tool.name));

function readRequest(body: { input: Item[]; instructions?: string; tools?: Tool[] }): ModelRequest {
  const { input } = body;
  const fresh = input.slice(input.findLastIndex(isModels) + 1);
  const opening = input.slice(0, input.some(isModels) ? input.findIndex(isModels) : undefined);
  return {
    // The client's own instructions come as user messages too, ahead of the prompt.
    opening: said(opening.findLast(({ role, type }) => role === 'user' || type === 'agent_message') as Item),
    text: [body.instructions, ...input.filter((item) => !isModels(item)).map(said)].join('\n'),
    news: fresh.map(said).join('\n'),
    results: fresh.flatMap((result) =>
      input
        .filter((call) => result.call_id && isModels(call) && call.call_id === result.call_id)
        .map((call) => ({
          callId: call.call_id as string,
          tool: call.name as string,
          input: call.arguments ? JSON.parse(call.arguments) : { raw: call.input },
          text: said(result),
          isError: said(result).startsWith('Script failed'),
        })),
    ),
    tools: [body, ...input].flatMap(({ tools }) => namesOf(tools)),
    body,
  };
}

/** A tool is `name` or `namespace.name`. An input of `{ raw }` is for a tool that takes free text. */
function itemOf(step: Step) {
  if (!('tool' in step))
    return { type: 'message', id: `msg_${ulid()}`, role: 'assistant', content: [{ type: 'output_text', ...step }] };
  const [name, namespace] = step.tool.split('.').reverse();
  const call = { call_id: `call_${ulid()}`, name, namespace };
  return step.input?.raw
    ? { ...call, type: 'custom_tool_call', input: step.input.raw }
    : { ...call, type: 'function_call', arguments: JSON.stringify(step.input ?? {}) };
}

/** As much of the OpenAI Responses API as the client needs. */
export const responsesApi: Protocol = async (request, response, lanes) => {
  if (request.method !== 'POST' || !request.url?.endsWith('/responses')) return void response.writeHead(404).end();
  const steps = await lanes.answer(readRequest((await json(request)) as { input: Item[] }));
  const id = `resp_${ulid()}`;
  const send = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('response.created', { response: { id } });
  for (const step of steps) send('response.output_item.done', { item: itemOf(step) });
  send('response.completed', { response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } });
  response.end();
};
