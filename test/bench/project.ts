import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readFaults } from '../../src/engine/faults.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { readSlice, statOf } from '../../src/platform/files.js';
import { type Project, requireProject } from '../../src/platform/project.js';
import { viewPath } from '../../src/store/segments/view.js';
import { FILES, INTENT, SOURCE } from './cases.js';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export interface Usage {
  ms: number;
  /** Resident memory, in millions of bytes. */
  peakMb: number;
  stdout: string;
}

// Each project waits for the exit.
process.setMaxListeners(0);

/** A scratch repository after `orch init`. It is removed when the process ends. */
export class BenchProject {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'orch-bench-')));
  readonly root = join(this.home, 'project');
  /** Nothing else is passed on: NODE_EXTRA_CA_CERTS, for one, doubles Node's start and flatters every ratio. */
  readonly env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', CLAUDE_PROJECT_DIR: this.root };
  readonly paths: Project;

  constructor({ intents = true } = {}) {
    process.prependOnceListener('exit', () => rmSync(this.home, { recursive: true, force: true }));
    for (const file of FILES) {
      mkdirSync(dirname(join(this.root, file)), { recursive: true });
      writeFileSync(join(this.root, file), SOURCE);
    }
    writeFileSync(join(this.root, '.gitignore'), 'node_modules/\ndist/\n*.log\n');
    this.git('init', '-q');
    this.orch('init', '--host', 'claude');
    if (intents) {
      this.orch('intent', 'add', INTENT, 'Sign-in', '--scope', 'src/auth/**', 'test/**/*.{ts,tsx}', '!**/*.snap');
      this.orch('intent', 'add', 'INT-002', 'Invoices', '--scope', 'src/billing/**', '--criterion', 'Tests pass');
    }
    this.paths = requireProject(this.root);
    this.commit();
  }

  /** The command line that `init` wired for `event`. */
  wired(event: string): string {
    const { hooks } = JSON.parse(readFileSync(join(this.root, '.claude/settings.local.json'), 'utf8'));
    return hooks[event][0].hooks[0].command;
  }

  /** Starts a session through the wired command, whose first turn selects the intent. */
  begin(id: string): string {
    const session = new ScriptedSession(this.root, id, (text) => this.shell(this.wired('PreToolUse'), text).stdout);
    session.send('SessionStart', { source: 'startup' });
    session.select(INTENT);
    session.stop();
    return id;
  }

  /** Sends one payload through the wired command. */
  send(session_id: string, hook_event_name: string, fields: object = {}) {
    return this.shell(
      this.wired(hook_event_name),
      JSON.stringify({ session_id, hook_event_name, cwd: this.root, ...fields }),
    );
  }

  /** Runs `command` through a shell, which is how a host runs it. */
  shell(command: string, input?: string) {
    return this.run('/bin/sh', ['-c', command], { input });
  }

  /** What `work` adds to the ledger. Throws if a hook has logged a fault. */
  appendedBy(work: () => void): string {
    const view = viewPath(this.paths);
    const size = statOf(view)?.size ?? 0;
    work();
    const [fault] = readFaults(this.paths);
    if (fault) throw new Error(`a hook failed: ${fault.message}`);
    return readSlice(view, size, 64 * 1024).toString();
  }

  orch(...args: string[]): Usage {
    return this.node([CLI, ...args]);
  }

  node(args: string[], options: SpawnSyncOptions = {}): Usage {
    const { ms, stdout, stderr } = this.run(process.execPath, ['--import', PRINT_PEAK, ...args], options);
    return { ms, stdout, peakMb: (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6 };
  }

  git(...args: string[]): string {
    const config = ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0', 'core.looseCompression=1'];
    return this.run('git', [...config.flatMap((setting) => ['-c', setting]), ...args]).stdout;
  }

  commit(): void {
    this.git('add', '-A');
    this.git('commit', '-qm', 'Work');
  }

  private run(program: string, args: string[], options: SpawnSyncOptions = {}) {
    const { root: cwd, env } = this;
    const start = performance.now();
    const result = spawnSync(program, args, { cwd, env, maxBuffer: 2 ** 28, ...options, encoding: 'utf8' });
    const ms = performance.now() - start;
    if (result.status !== 0) throw new Error(`${program} ${args.join(' ')} exited ${result.status}: ${result.stderr}`);
    return { ms, stdout: result.stdout, stderr: result.stderr };
  }
}
