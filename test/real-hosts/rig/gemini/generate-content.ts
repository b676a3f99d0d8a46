import { json } from 'node:stream/consumers';
import type { Protocol } from '../model-server.js';
import type { ModelRequest, ToolResult } from '../script.js';

interface Part {
  text?: string;
  functionCall?: { id?: string; name: string; args: Record<string, unknown> };
  functionResponse?: { id?: string; name: string; response: { output?: string; error?: string } };
}

interface Body {
  systemInstruction?: { parts: Part[] };
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const USAGE = { promptTokenCount: 100, candidatesTokenCount: 7, totalTokenCount: 107 };

function textOf(parts: Part[] = []): string {
  return parts
    .map(({ text, functionResponse }) => text ?? Object.values(functionResponse?.response ?? {}).join('\n'))
    .join('\n');
}

function resultsOf(fresh: Part[], asked: Part[]): ToolResult[] {
  return fresh.flatMap((part) => {
    if (!part.functionResponse) return [];
    const { id = '', name, response } = part.functionResponse;
    const input = asked.find(({ functionCall }) => functionCall?.id === id)?.functionCall?.args ?? {};
    return { callId: id, tool: name, input, text: textOf([part]), isError: 'error' in response };
  });
}

function readRequest(body: Body): ModelRequest {
  const { contents } = body;
  const spoke = contents.findLastIndex(({ role }) => role === 'model');
  const fresh = contents.slice(spoke + 1).flatMap(({ parts }) => parts);
  const told = contents.filter(({ role }) => role !== 'model').flatMap(({ parts }) => parts);
  return {
    opening: textOf(contents[0]?.parts),
    text: textOf([...(body.systemInstruction?.parts ?? []), ...told]),
    news: textOf(fresh),
    results: resultsOf(fresh, contents[spoke]?.parts ?? []),
    tools: body.tools?.flatMap((tool) => tool.functionDeclarations?.map(({ name }) => name) ?? []) ?? [],
    body,
  };
}

/** As much of the Gemini API as the client needs. */
export const generateContent: Protocol = async (request, response, lanes) => {
  const send = (type: string, text: string) => void response.writeHead(200, { 'content-type': type }).end(text);
  const method = /:(\w+)(\?|$)/.exec(request.url ?? '')?.[1];
  if (!method) return void response.writeHead(404).end();
  const body = (await json(request)) as Body;
  if (method === 'countTokens') return send('application/json', JSON.stringify({ totalTokens: 100 }));
  const parts = (await lanes.answer(readRequest(body))).map(
    (step): Part => ('tool' in step ? { functionCall: { name: step.tool, args: step.input ?? {} } } : step),
  );
  const candidates = [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts } }];
  const reply = JSON.stringify({ candidates, usageMetadata: USAGE });
  return method === 'streamGenerateContent'
    ? send('text/event-stream', `data: ${reply}\n\n`)
    : send('application/json', reply);
};
