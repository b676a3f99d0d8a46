import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { ulid } from 'ulid';
import type { Protocol } from '../model-server.js';
import type { Step } from '../script.js';
import { type Block, type MessagesBody, readRequest } from './request.js';

type ReplyBlock = Exclude<Block, { type: 'tool_result' }>;

const USAGE = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 7 };

/** As much of the Anthropic Messages API as the client needs. */
export const messagesApi: Protocol = async (request, response, lanes) => {
  const path = request.url?.split('?')[0];
  if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: USAGE.input_tokens });
  if (path !== '/v1/messages') {
    return sendJson(response, 404, { type: 'error', error: { type: 'not_found_error', message: path } });
  }
  const body = (await json(request)) as MessagesBody;
  const message = messageOf(body.model, await lanes.answer(readRequest(body)));
  return body.stream ? sendStream(response, message) : sendJson(response, 200, message);
};

function messageOf(model: string, steps: Step[]) {
  const content = steps.map(
    (step): ReplyBlock =>
      'tool' in step
        ? { type: 'tool_use', id: `toolu_${ulid()}`, name: step.tool, input: step.input ?? {} }
        : { type: 'text', text: step.text },
  );
  const stop_reason = steps.some((step) => 'tool' in step) ? 'tool_use' : 'end_turn';
  return { id: `msg_${ulid()}`, type: 'message', role: 'assistant', model, content, stop_reason, usage: USAGE };
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function sendStream(response: ServerResponse, message: ReturnType<typeof messageOf>): void {
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': `req_${ulid()}` });
  send('message_start', { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    send('content_block_start', { index, content_block: { ...block, ...empty } });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: USAGE });
  send('message_stop');
  response.end();
}
