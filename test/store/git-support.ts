import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listSegments } from '../../src/store/segments/segments.js';
import type { Repo } from '../support/repo.js';

export const TRACE = '.orchestration/agent_trace';

/** Runs shell commands as an agent does: the built hook's process before each one, and again after it. */
export class Agent {
  /** Every event that the hook was asked to record, as `type callId`. */
  readonly sent: string[] = [];
  readonly failed: { command: string; output: string }[] = [];
  readonly session;

  constructor(
    readonly repo: Repo,
    readonly id = 'session-1',
    { quick = false } = {},
  ) {
    this.session = quick ? repo.quickSession(id) : repo.session(id);
  }

  run(...commands: string[]) {
    for (const command of commands) {
      const callId = `${this.id}-call-${this.sent.length / 2}`;
      const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: callId };
      this.session.send('PreToolUse', call);
      const { status, stdout, stderr } = this.repo.run('sh', ['-ec', command]);
      if (status === 0) this.session.send('PostToolUse', { ...call, tool_response: { stdout, stderr } });
      else this.session.send('PostToolUseFailure', { ...call, error: `Exit code ${status}\n${stderr}` });
      if (status !== 0) this.failed.push({ command, output: stdout + stderr });
      this.sent.push(`tool.requested ${callId}`, `tool.completed ${callId}`);
    }
    return this;
  }

  prompt() {
    this.session.send('UserPromptSubmit', { prompt: 'go on' });
    return this;
  }

  /** Ends the turn, which is when rescue runs. Gives what the person is told. */
  stop() {
    return this.session.stop().notice;
  }

  /** What was sent and is not in the log of `repo`. */
  missingFrom(repo = this.repo) {
    const held = new Set(repo.events().map((event) => `${event.type} ${'callId' in event && event.callId}`));
    return this.sent.filter((event) => !held.has(event));
  }
}

/** Commits what waits for this branch too, as a person would who wants all of it shared. */
export function commitAll(repo: Repo) {
  repo.orch('replay');
  repo.commit();
}

/** From the project's root, oldest first. */
export function segmentsOf(repo: Repo) {
  return listSegments(repo.project).segments.map((name) => `${TRACE}/${name}`);
}

/** Every file under `dir` that holds `text`, git's own folder included. Git's objects are compressed, so never match. */
export function filesHolding(dir: string, text: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .map((name) => join(dir, name))
    .filter((path) => lstatSync(path).isFile() && readFileSync(path).includes(text))
    .map((path) => relative(dir, path));
}
