import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { openEngine } from '../../src/features/index.js';
import { claude } from '../../src/hosts/claude/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { requireProject } from '../../src/platform/project.js';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const HOOK = fileURLToPath(new URL('../../dist/hook.cjs', import.meta.url));

/** An empty folder that goes when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'orch-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** A folder to run the built `orch` and real git in. Its processes see nothing of this machine's home or agent. */
export class Repo {
  env: Record<string, string | undefined>;

  constructor(
    readonly root: string,
    readonly home = scratch(),
  ) {
    mkdirSync(root, { recursive: true });
    const person = { NAME: 'Test', EMAIL: 'test@example.invalid' };
    const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(person).map(([k, v]) => [`GIT_${role}_${k}`, v]),
    );
    this.env = {
      PATH: process.env.PATH,
      HOME: home,
      TMPDIR: home,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_EDITOR: 'true',
      GIT_DEFAULT_REF_FORMAT: process.env.GIT_DEFAULT_REF_FORMAT,
      ...Object.fromEntries(identity),
    };
  }

  /** A git repository with `files` and `orch init`, all committed. */
  static create(files: Record<string, string> = {}, name = 'project') {
    const repo = new Repo(join(scratch(), name));
    repo.git('init', '-q', '-b', 'main');
    for (const [file, text] of Object.entries(files)) repo.write(file, text);
    repo.orch('init');
    repo.commit('Start');
    return repo;
  }

  get project() {
    return requireProject(this.root);
  }

  /** A store that has read nothing yet. */
  get store() {
    return openEngine(this.project).store;
  }

  path(file: string) {
    return join(this.root, file);
  }

  read(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  write(file: string, text: string | Buffer) {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }

  configure(registry: object) {
    this.write('.orchestration/hook_registry.json', JSON.stringify(registry));
  }

  run(program: string, args: string[], input?: string | Buffer) {
    return spawnSync(program, args, { cwd: this.root, env: this.env, input, encoding: 'utf8', maxBuffer: 1 << 28 });
  }

  /** Throws if git fails. */
  git(...args: string[]) {
    const { status, stdout, stderr } = this.run('git', args);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}${stdout}`);
    return stdout.trimEnd();
  }

  commit(message = 'Work') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  clone(...options: string[]) {
    const copy = new Repo(join(scratch(), 'clone'), this.home);
    copy.git('clone', '-q', ...options, this.root, '.');
    return copy;
  }

  orch(...args: string[]) {
    return this.run(process.execPath, [CLI, ...args]);
  }

  json(...args: string[]) {
    const { stdout, stderr } = this.orch(...args, '--json');
    if (!stdout) throw new Error(`orch ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The built hook, in a process of its own. */
  hook(payload: string | Buffer) {
    return this.run(process.execPath, [HOOK, 'claude'], payload);
  }

  /** A session whose every step starts the built hook. */
  session(id = 'session-1') {
    return new ScriptedSession(this.root, id, (payload) => {
      const { status, stdout, stderr } = this.hook(payload);
      if (status !== 0 || stderr) throw new Error(`the hook exited ${status}: ${stderr}`);
      return stdout;
    });
  }

  /** The same through the source, in this process: fifty times as quick, and it obeys a faked `Date`. */
  quickSession(id = 'session-1') {
    return new ScriptedSession(this.root, id, (payload) => runHook(claude.hooks, payload, this.env, this.root));
  }

  events(type?: string) {
    return [...this.store.read()].filter((event) => !type || event.type === type);
  }
}
