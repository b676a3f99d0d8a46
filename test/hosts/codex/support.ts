import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codex } from '../../../src/hosts/codex/index.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import type { Call } from '../../conformance/driver.js';
import type { Repo } from '../../support/repo.js';

export const captured = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/codex/${name}.json`, import.meta.url), 'utf8'));

export const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

/** The client has the shell for lookups and a patch for changes. */
export function textOfCall(call: Exclude<Call, { kind: 'select' | 'delegate' }>): { cmd?: string; patch?: string } {
  switch (call.kind) {
    case 'read':
      return { cmd: `cat ${call.path}` };
    case 'search':
      return { cmd: `rg -l ${call.pattern} .` };
    case 'shell':
      return { cmd: call.command };
    case 'write':
      return { patch: patch(`*** Add File: ${call.path}`, call.content.trimEnd().replace(/^/gm, '+')) };
    case 'edit':
      return { patch: patch(`*** Update File: ${call.path}`, '@@', `-${call.from}`, `+${call.to}`) };
  }
}

/** Sends the hook captured payloads as one session in `repo`, and keeps that session's rollout. */
export class CapturedSession {
  readonly id = randomUUID();
  readonly rollout: string;

  constructor(
    private readonly repo: Repo,
    private readonly hook = (payload: string) => runHook(codex.hooks, payload, repo.env, repo.root),
  ) {
    this.rollout = join(repo.home, `rollout-${this.id}.jsonl`);
  }

  send(fixture: string, fields = {}) {
    const origin = { session_id: this.id, cwd: this.repo.root, transcript_path: this.rollout };
    const payload = JSON.stringify({ ...captured(fixture), ...origin, ...fields });
    const { hookSpecificOutput, ...rest } = JSON.parse(this.hook(payload) || '{}');
    return { ...rest, ...hookSpecificOutput };
  }

  /** Appends a captured row, with these fields in its item. */
  complete(fixture: string, fields = {}) {
    const row = captured(`row.${fixture}`);
    Object.assign(row.payload.item, fields);
    appendFileSync(this.rollout, `${JSON.stringify(row)}\n`);
  }
}
