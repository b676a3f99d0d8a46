import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type JsonObject, objectOf, parseOrUndefined, stringOf } from '../../platform/json.js';

/** What the hook printed for one step. */
export interface Reply {
  /** For the model. */
  context: string;
  /** For the person. */
  notice: string;
  decision?: string;
  reason?: string;
  updatedInput?: unknown;
}

function merged(a: Reply, b: Reply): Reply {
  const both = (x: string, y: string): string => [x, y].filter(Boolean).join('\n');
  return { ...b, ...a, context: both(a.context, b.context), notice: both(a.notice, b.notice) };
}

/** Plays the client's part with no client and no model: sends a hook the payloads of a session, and makes its edits. */
export class ScriptedSession {
  private calls = 0;

  /** `hook` takes a payload and gives what the hook printed. `agent` makes these a subagent's calls. */
  constructor(
    private readonly root: string,
    readonly id: string,
    private readonly hook: (payload: string) => string,
    private readonly agent?: string,
  ) {}

  send(event: string, fields: JsonObject = {}): Reply {
    const who = this.agent && { agent_id: this.agent, agent_type: 'Explore' };
    const payload = {
      session_id: this.id,
      cwd: this.root,
      model: 'scripted',
      ...who,
      hook_event_name: event,
      ...fields,
    };
    const printed = objectOf(parseOrUndefined(this.hook(JSON.stringify(payload))));
    const { additionalContext, permissionDecision, permissionDecisionReason, updatedInput } = objectOf(
      printed.hookSpecificOutput,
    );
    return {
      context: stringOf(additionalContext) ?? '',
      notice: stringOf(printed.systemMessage) ?? '',
      ...(permissionDecision
        ? { decision: stringOf(permissionDecision), reason: stringOf(permissionDecisionReason) }
        : {}),
      ...(updatedInput ? { updatedInput } : {}),
    };
  }

  /** Starts the session and its first turn. */
  start(source: string = 'startup'): Reply {
    return merged(this.send('SessionStart', { source }), this.prompt('go'));
  }

  prompt(prompt: string): Reply {
    return this.send('UserPromptSubmit', { prompt });
  }

  stop(): Reply {
    return this.send('Stop');
  }

  subagent(agent: string): ScriptedSession {
    return new ScriptedSession(this.root, this.id, this.hook, agent);
  }

  /** One call in a reply of its own. `run` does its work, unless it is held, and gives its response or an `Error`. */
  call(tool: string, input: JsonObject, run: (input: JsonObject) => unknown = () => ({})): Reply {
    const id = `toolu_${this.agent ?? ''}${Date.now().toString(36)}${++this.calls}`;
    const call = { tool_name: tool, tool_input: input, tool_use_id: id };
    let reply = this.send('PreToolUse', call);
    if (!reply.decision) {
      const response = run(objectOf(reply.updatedInput ?? input));
      const after =
        response instanceof Error
          ? this.send('PostToolUseFailure', { ...call, error: response.message, duration_ms: 1 })
          : this.send('PostToolUse', { ...call, tool_response: response, duration_ms: 1 });
      reply = merged(reply, after);
    }
    return merged(reply, this.send('PostToolBatch', { tool_calls: [{ ...call, tool_response: '' }] }));
  }

  read(file: string): Reply {
    const path = join(this.root, file);
    return this.call('Read', { file_path: path }, () => ({ file: { content: readFileSync(path, 'utf8') } }));
  }

  search(pattern: string): Reply {
    return this.call('Grep', { pattern });
  }

  write(file: string, content: string): Reply {
    const path = join(this.root, file);
    return this.call('Write', { file_path: path, content }, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return {};
    });
  }

  edit(file: string, from: string, to: string): Reply {
    const path = join(this.root, file);
    return this.call('Edit', { file_path: path, old_string: from, new_string: to }, () => {
      writeFileSync(
        path,
        readFileSync(path, 'utf8').replace(from, () => to),
      );
      return {};
    });
  }

  /** `run` stands in for the shell. */
  shell(command: string, run: () => { output?: string; status?: number } = () => ({})): Reply {
    return this.call('Bash', { command }, () => {
      const { output = '', status = 0 } = run();
      return status === 0 ? { stdout: output, stderr: '' } : new Error(`Exit code ${status}\n${output}`);
    });
  }

  select(intent: string): Reply {
    return this.call('mcp__orch__select_active_intent', { intent_id: intent });
  }

  /** The model puts the question, and the person gives `answer`. */
  ask(answer: string): Reply {
    return this.call('AskUserQuestion', { questions: [{ question: 'Delegate?', header: 'orch' }] }, ({ questions }) => {
      const { question } = objectOf((questions as unknown[])[0]);
      return { questions, answers: { [String(question)]: answer } };
    });
  }

  /** Makes the subagent call that `told` holds, and has the subagent do `work`. */
  delegate(told: string, work: (subagent: ScriptedSession) => void = () => {}): Reply {
    const input = objectOf(parseOrUndefined(/^Agent\((\{.*\})\)$/m.exec(told)?.[1] ?? ''));
    const agentId = `a${this.calls}`;
    const reply = this.call('Agent', input, () => ({ status: 'async_launched', agentId }));
    const subagent = this.subagent(agentId);
    subagent.send('SubagentStart');
    work(subagent);
    subagent.send('SubagentStop', { last_assistant_message: 'A scripted report.' });
    return reply;
  }
}
