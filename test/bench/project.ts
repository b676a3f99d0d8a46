import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { timeline } from '../../src/ledger/timeline.js';
import { requireProject } from '../../src/project/project.js';
import { FILES, SOURCE } from './cases.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** A scratch repository after `orch init`. */
export class BenchProject {
  private readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'orch-bench-')));
  readonly root = join(this.home, 'project');
  /** Nothing else is passed on: NODE_EXTRA_CA_CERTS, for one, doubles Node's start and flatters every ratio. */
  readonly env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', CLAUDE_PROJECT_DIR: this.root };

  constructor() {
    for (const file of FILES) {
      mkdirSync(dirname(join(this.root, file)), { recursive: true });
      writeFileSync(join(this.root, file), SOURCE);
    }
    this.run('git', ['init', '-q']);
    this.run(process.execPath, [CLI, 'init', '--host', 'claude']);
    this.run('git', ['add', '-A']);
  }

  /** The command line that `init` wired for `event`. */
  wired(event: string): string {
    const { hooks } = JSON.parse(readFileSync(join(this.root, '.claude/settings.local.json'), 'utf8'));
    return hooks[event][0].hooks[0].command;
  }

  payload(fields: object) {
    return { session_id: '7d0c5a52-3f6e-4b1a-9c58-2e41b7a90f13', cwd: this.root, hook_event_name: '', ...fields };
  }

  /** Milliseconds that `command` takes through a shell, which is how a host runs it. */
  time(command: string, input?: string): number {
    const start = performance.now();
    this.run('/bin/sh', ['-c', command], input);
    return performance.now() - start;
  }

  count(type: string): number {
    return [...timeline(requireProject(this.root))].filter((event) => event.type === type).length;
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true });
  }

  private run(program: string, args: string[], input?: string) {
    const { status, stderr } = spawnSync(program, args, { cwd: this.root, env: this.env, input, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited ${status}: ${stderr}`);
  }
}
