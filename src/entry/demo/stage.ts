import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_HOST, nameOf, ScriptedSession } from '../../hosts/index.js';
import { CLI_PATH, HOOK_PATH } from '../../hosts/install/package-files.js';
import { InputError } from '../../platform/errors.js';

/** A scratch folder, and processes in it that see nothing of the person's home, git settings or agent. */
export class Stage {
  readonly dir: string = realpathSync(mkdtempSync(join(tmpdir(), 'orch-demo-')));
  readonly project: string = join(this.dir, 'project');
  private readonly env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: this.dir,
    GIT_CONFIG_NOSYSTEM: '1',
  };

  attempt(
    program: string,
    args: string[],
    cwd: string = this.project,
    input?: string,
  ): { output: string; status: number } {
    const { stdout, stderr, status, error } = spawnSync(program, args, { cwd, input, env: this.env, encoding: 'utf8' });
    if (error) throw new InputError(`the demo could not run ${program}: ${error.message}`);
    return { output: stdout + stderr, status: status ?? 1 };
  }

  git(...args: string[]): string {
    return this.run('git', ['-c', 'user.name=orch demo', '-c', 'user.email=demo@example.invalid', ...args]);
  }

  orch(args: string[], cwd?: string): string {
    return this.run(process.execPath, [CLI_PATH, ...args], cwd);
  }

  /** Every step of it goes through the real hook, in a process of its own. */
  session(id: string): ScriptedSession {
    const hook = (payload: string): string =>
      this.run(process.execPath, [HOOK_PATH, nameOf(DEFAULT_HOST)], undefined, payload);
    return new ScriptedSession(this.project, id, hook);
  }

  private run(program: string, args: string[], cwd?: string, input?: string): string {
    const { output, status } = this.attempt(program, args, cwd, input);
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${output}`);
    return output.trimEnd();
  }
}
