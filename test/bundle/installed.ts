import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { HOOK, Repo, scratch } from '../support/repo.js';

export const DIST = dirname(HOOK);

/** A copy of the built package with no bytecode yet, and a repository for its hook to record in. */
export class Installed {
  readonly top = scratch();
  readonly dist = join(this.top, 'dist');
  readonly repo = Repo.create({ 'a.ts': 'one\n' });
  nodeOptions: string[] = [];
  uid: number | undefined;
  private calls = 0;

  constructor() {
    cpSync(DIST, this.dist, { recursive: true, filter: (path) => !path.includes('.bytecode') });
    cpSync(join(DIST, '../package.json'), join(this.top, 'package.json'));
  }

  hook(payload: string, args = ['hook.cjs', 'claude']) {
    const [entry, ...rest] = args;
    const options = { cwd: this.repo.root, env: this.repo.env, uid: this.uid, input: payload };
    const argv = [...this.nodeOptions, join(this.dist, entry), ...rest];
    const { status, stdout, stderr } = spawnSync(process.execPath, argv, { ...options, encoding: 'utf8' });
    return { status, stdout, stderr };
  }

  session() {
    return new ScriptedSession(this.repo.root, 'session-1', (payload) => {
      const { status, stdout, stderr } = this.hook(payload);
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout;
    });
  }

  /** Runs the hook once, before a Read, and gives the event that it recorded. */
  read() {
    const callId = `call-${++this.calls}`;
    this.session().send('PreToolUse', { tool_name: 'Read', tool_input: { file_path: 'a.ts' }, tool_use_id: callId });
    const event = this.repo.events('tool.requested').at(-1);
    expect(event).toMatchObject({ callId });
    return event;
  }

  /** The main bundle's bytecode under `dir`, temporary files included. */
  bytecode(dir = this.dist) {
    const names = readdirSync(dir, { recursive: true, encoding: 'utf8' });
    return names.filter((name) => /hook-main.*\.bytecode/.test(name)).map((name) => join(dir, name));
  }

  editMain(edit: (source: string) => string) {
    const path = join(this.dist, 'hook-main.cjs');
    writeFileSync(path, edit(readFileSync(path, 'utf8')));
  }
}
