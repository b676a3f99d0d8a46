import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claude } from '../../src/hosts/claude/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { type Repo, scratch } from '../support/repo.js';

/** The rows that the client would write for a scripted session. With `live`, the hook hears the session too. */
export class Taped {
  rows: object[] = [];
  session: ScriptedSession;

  constructor(
    repo: Repo,
    readonly id = 'session-1',
    live = false,
  ) {
    this.session = new ScriptedSession(repo.root, id, (payload) => {
      this.note(JSON.parse(payload));
      return live ? runHook(claude.hooks, payload, repo.env, repo.root) : '';
    });
  }

  private note({ hook_event_name: event, cwd, agent_id: agentId, tool_use_id: id, ...payload }) {
    const add = (type, fields) =>
      this.rows.push({
        parentUuid: null,
        isSidechain: !!agentId,
        agentId,
        cwd,
        sessionId: this.id,
        type,
        gitBranch: 'main',
        uuid: `${this.id}-${this.rows.length}`,
        timestamp: new Date().toISOString(),
        ...fields,
      });
    const result = (block, toolUseResult) =>
      add('user', { message: { content: [{ type: 'tool_result', tool_use_id: id, ...block }] }, toolUseResult });
    const use = { type: 'tool_use', id, name: payload.tool_name, input: payload.tool_input };
    if (event === 'UserPromptSubmit') add('user', { message: { content: payload.prompt } });
    if (event === 'PreToolUse') add('assistant', { message: { id: `reply-${id}`, model: 'scripted', content: [use] } });
    if (event === 'PostToolUse') result({ content: '' }, payload.tool_response);
    if (event === 'PostToolUseFailure') result({ content: payload.error, is_error: true }, payload.error);
    if (event === 'Stop') add('system', { subtype: 'turn_duration' });
  }

  save(path = join(scratch(), `${this.id}.jsonl`), rows = this.rows) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    return path;
  }
}
