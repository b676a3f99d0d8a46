/** One short session in each host's words: a prompt, a denial, a selection, a warning, a call and a stop. */
import { hostNamed } from '../../src/hosts/index.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { Client } from '../hosts/gemini/client.js';
import { governed } from '../intents/support.js';
import { payload } from '../support/faults.js';
import type { Repo } from '../support/repo.js';

export type StoryHost = 'claude' | 'gemini';

export const prompt = payload('', { hook_event_name: 'UserPromptSubmit', prompt: 'go' });
export const write = (id: string, file_path = 'billing/b.txt', content = 'new') =>
  payload(id, { tool_name: 'Write', tool_input: { file_path, content } });

function claudeWords() {
  return {
    prompt,
    stop: payload('', { hook_event_name: 'Stop' }),
    write,
    select: (hook_event_name: string) =>
      payload('select', {
        hook_event_name: hook_event_name === 'before' ? 'PreToolUse' : 'PostToolUse',
        tool_name: 'mcp__orch__select_active_intent',
        tool_input: { intent_id: 'AUTH' },
      }),
  };
}

function geminiWords(repo: Repo) {
  const client = new Client(repo, 'session-1');
  const say = (event: string, fields = {}) => JSON.stringify(client.payload(event, fields));
  return {
    prompt: say('BeforeAgent', { prompt: 'go' }),
    stop: say('AfterAgent'),
    write: (_id: string, file_path = 'billing/b.txt') =>
      say('BeforeTool', { tool_name: 'write_file', tool_input: { file_path, content: 'new' } }),
    select: (when: string) =>
      say(when === 'before' ? 'BeforeTool' : 'AfterTool', {
        tool_name: 'mcp_orch_select_active_intent',
        tool_input: { intent_id: 'AUTH' },
        tool_response: { llmContent: 'Intent AUTH' },
      }),
  };
}

export function repoFor(host: string) {
  const repo = governed();
  if (host === 'claude') return repo;
  repo.orch('init', '--host', host);
  repo.commit();
  return repo;
}

/** Gives the replies, and the events without what differs from run to run. */
export async function tell(host: StoryHost, repo: Repo, hook: (payload: string) => string | Promise<string>) {
  const words = host === 'claude' ? claudeWords() : geminiWords(repo);
  const replies: string[] = [];
  for (const text of [words.prompt, words.write('denied'), words.select('before'), words.select('after')]) {
    replies.push(await hook(text));
  }
  repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
  for (const text of [words.write('warned', 'docs/d.txt'), words.stop]) replies.push(await hook(text));
  return { replies, events: repo.events().map((event) => ({ ...event, id: 0, at: 0, callId: 0, durationMs: 0 })) };
}

/** The story with no client, no server and no fault. */
export function plainly(host: StoryHost) {
  const repo = repoFor(host);
  return tell(host, repo, (text) => runHook(hostNamed(host).hooks, text, repo.env, repo.root));
}
