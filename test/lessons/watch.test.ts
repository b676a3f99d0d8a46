import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LESSONS } from '../../src/features/lessons/derive.js';
import { CLI, Repo } from '../support/repo.js';
import { FAIL, FILE, NOTES, PYTHON_LESSON, run, stumbleOnPython } from './support.js';

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 25 });
const holds = (repo: Repo, text: string) => until(() => expect(repo.read(FILE)).toContain(text));

function start(repo: Repo, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: repo.root, env: repo.env });
  const started = { child, printed: '', complaints: '', exit: once(child, 'exit') };
  child.stdout.on('data', (chunk) => (started.printed += chunk));
  child.stderr.on('data', (chunk) => (started.complaints += chunk));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await started.exit;
  });
  return started;
}

/** Both write a missing file once they are watching. */
async function watching(repo: Repo, ...args: string[]) {
  rmSync(repo.path(FILE), { force: true });
  const started = start(repo, ...args);
  await holds(repo, '# Lessons');
  return started;
}

describe.each(['watch', 'mcp'])('orch %s', (command) => {
  it('follows appends, a pull, a checkout and the notes', async () => {
    const origin = Repo.create();
    const repo = origin.clone();
    const started = await watching(repo, command);
    origin.orch('lessons', 'add', 'From a teammate.');
    origin.commit();
    repo.git('pull', '-q');
    await holds(repo, 'From a teammate.');
    repo.git('checkout', '-q', 'HEAD~1');
    await until(() => expect(repo.read(FILE)).not.toContain('From a teammate.'));
    repo.git('checkout', '-q', 'main');
    await holds(repo, 'From a teammate.');
    run(repo.quickSession(), 'npm test', FAIL);
    await holds(repo, '`npm test` has failed');
    run(repo.quickSession(), 'pnpm test', FAIL);
    await holds(repo, '`pnpm test` has failed');
    repo.write(NOTES, 'A note.');
    await holds(repo, 'A note.');
    expect(started.complaints).toBe('');
  });

  it('follows a change of branch that changes no file', async () => {
    const repo = Repo.create();
    run(repo.quickSession(), 'npm test', FAIL);
    await watching(repo, command);
    await holds(repo, '`npm test` has failed');
    repo.git('checkout', '-qb', 'other');
    await until(() => expect(repo.read(FILE)).not.toContain('has failed'));
    repo.git('checkout', '-q', 'main');
    await holds(repo, '`npm test` has failed');
  });

  it('outlives the folder being removed and restored, at once or later', async () => {
    const repo = Repo.create();
    repo.orch('lessons', 'add', 'Committed.');
    repo.commit();
    await watching(repo, command);
    for (const [pauseMs, runner] of [
      [0, 'npm'],
      [600, 'yarn'],
      [0, 'pnpm'],
    ] as const) {
      rmSync(repo.path('.orchestration'), { recursive: true, maxRetries: 3 });
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
      if (pauseMs > 0) expect(existsSync(repo.path('.orchestration'))).toBe(false);
      repo.git('checkout', '--', '.orchestration');
      await holds(repo, 'Committed.');
      run(repo.quickSession(runner), `${runner} test`, FAIL);
      await holds(repo, `\`${runner} test\` has failed`);
      run(repo.quickSession(runner), `${runner} run test:e2e`, FAIL);
      await holds(repo, `\`${runner} run test:e2e\` has failed`);
    }
  });
});

describe('orch watch', () => {
  it('prints each new event once, writes only on change, and exits 0 on Ctrl-C', async () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    session.search('earlier');
    const earlier = repo.events().length;
    const started = await watching(repo, 'watch', '--json');
    const { ino, mtimeMs } = statSync(repo.path(FILE));
    for (const word of ['one', 'two']) {
      session.search(word);
      const ids = repo
        .events()
        .slice(earlier)
        .map(({ id }) => id);
      await until(() =>
        expect(
          started.printed
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line).id),
        ).toEqual(ids),
      );
    }
    started.child.kill('SIGINT');
    expect(await started.exit).toEqual([0, null]);
    expect(statSync(repo.path(FILE))).toMatchObject({ ino, mtimeMs });
  });

  it('notices an append to a segment that had been quiet for days', async () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    session.search('earlier');
    const { trace } = repo.project;
    const old = new Date(Date.now() - 3 * 86_400_000);
    for (const name of readdirSync(trace, { recursive: true })) utimesSync(`${trace}/${name}`, old, old);
    await watching(repo, 'watch');
    run(session, 'npm test', FAIL);
    await holds(repo, '`npm test` has failed');
  });

  it('moves typed text to the notes, and shows a call in words', async () => {
    const repo = Repo.create();
    const started = await watching(repo, 'watch');
    repo.write(FILE, `${repo.read(FILE)}Typed.\n`);
    await until(() => expect(repo.read(NOTES)).toContain('Typed.'));
    run(repo.quickSession(), 'make deploy');
    await until(() => expect(started.printed).toContain('make deploy'));
  });
});

describe('orch mcp', () => {
  it('exits when its input closes, even before it is ready, and prints nothing unasked', async () => {
    const repo = Repo.create();
    for (const started of [await watching(repo, 'mcp'), start(repo, 'mcp')]) {
      started.child.stdin.end();
      expect(await started.exit).toEqual([0, null]);
      expect(started.printed).toBe('');
    }
  });

  it('derives the lessons after a check, and not after every call', async () => {
    const repo = Repo.create({ 'a.ts': 'one\n' });
    const session = repo.quickSession();
    session.search('first');
    await watching(repo, 'mcp');
    const derived = () => repo.read('.git/orch/summaries/lessons');
    // Its own write of the file is a change too, which it looks into once.
    const settled = () => new Promise((resolve) => setTimeout(resolve, 700));
    await settled();
    const before = derived();
    session.read('a.ts');
    session.edit('a.ts', 'one', 'two');
    await settled();
    expect(derived()).toBe(before);
    run(session, 'npm test', FAIL);
    await holds(repo, '`npm test` has failed');
    expect(derived()).not.toBe(before);
  });

  it('never writes a tracked file, and still passes the lesson to the hooks', async () => {
    const repo = Repo.create();
    repo.orch('init', '--track-lessons');
    repo.commit();
    start(repo, 'mcp');
    stumbleOnPython(repo.quickSession('one'));
    stumbleOnPython(repo.quickSession('two'));
    await until(() =>
      expect(repo.store.aggregate(LESSONS, 'last').guardrails).toMatchObject([{ text: PYTHON_LESSON }]),
    );
    expect(repo.git('ls-files', FILE)).toBe(FILE);
    expect(repo.git('diff', '--name-only')).toBe('');
  });
});
