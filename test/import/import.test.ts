import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { NamesWorkspace } from '../../src/history/import/names.js';
import { EXAMPLES, exampleRepo, fakeClock } from '../support/examples.js';
import { scratch } from '../support/repo.js';
import { Taped } from './support.js';

const SECRET = ['hunter2', 'Zq8', 'xW41'].join('');
const CALLS = 14;

function work(repo, { live = false, id = 'session-1' } = {}) {
  const pass = fakeClock('2026-03-01T10:00:00Z');
  const taped = new Taped(repo, id, live);
  const { session } = taped;
  session.start();
  const deploy = (s) => s.shell(`DB_PASSWORD=${SECRET} ${repo.root}/deploy.sh ada@example.com`);
  for (const call of [...EXAMPLES.exploration, ...EXAMPLES.debugging, deploy]) {
    pass(1);
    call(session);
  }
  session.stop();
  return { taped, session, pass };
}

const callIds = (repo) => repo.events('tool.requested').map(({ callId }) => callId);

describe('an import', () => {
  it('gives the events that the hook wrote, masked alike, but for hashes and durations', () => {
    const live = exampleRepo({ mode: 'off' });
    const path = work(live, { live: true }).taped.save();
    const repo = exampleRepo();
    expect(repo.json('import', path)).toMatchObject({ calls: CALLS, sessions: 1, unreadableRows: 0 });
    // Past files cannot be fingerprinted, and those events move the later ones' numbers.
    const essence = (one) =>
      one
        .events()
        .filter(({ type }) => type !== 'check.fingerprinted' && type !== 'lines.marked')
        .map(({ id, seq, changes, durationMs, imported, model, ...rest }) => rest);
    expect(essence(repo)).toEqual(essence(live));
    expect(repo.events('session.started')).toMatchObject([{ host: 'claude', imported: true }]);
    for (const text of [SECRET, live.root, 'ada@']) expect(JSON.stringify(repo.events())).not.toContain(text);
    expect(readdirSync(repo.project.trace)).toContain('2026-03');
    expect(repo.json('verify').problems).toEqual([]);
    expect(repo.read('.orchestration/lessons/CLAUDE.md')).toContain('npm test');
  });

  it('adds only the new part of a transcript that has grown, and ends where one import would', () => {
    const [repo, other] = [exampleRepo(), exampleRepo()];
    const { taped } = work(exampleRepo());
    expect(repo.json('import', taped.save(undefined, taped.rows.slice(0, 10))).calls).toBe(5);
    expect(repo.json('import', taped.save())).toMatchObject({ calls: CALLS - 5, knownCalls: 5 });
    expect(repo.json('import', taped.save()).events).toBe(0);
    other.json('import', taped.save());
    expect(repo.events()).toEqual(other.events());
  });

  it("does not report a host's side files as skipped, unless one was named", () => {
    const repo = exampleRepo();
    const folder = scratch();
    const side = join(folder, 'agent-1.meta.json');
    writeFileSync(side, '{"agentType":"Explore"}');
    work(exampleRepo()).taped.save(join(folder, 'session-1.jsonl'));
    expect(repo.json('import', folder).skippedFiles).toEqual([]);
    expect(repo.json('import', folder, side).skippedFiles).toEqual([side]);
  });

  it('by two people merges into one set of events', () => {
    const repo = exampleRepo();
    const clone = repo.clone();
    const path = work(exampleRepo()).taped.save();
    const [{ events }] = [repo, clone].map((one) => one.json('import', path));
    for (const one of [repo, clone]) one.commit();
    repo.git('pull', '-q', '--no-rebase', clone.root, 'main');
    expect(repo.json('replay')).toMatchObject({ events, digest: clone.json('replay').digest, problems: [] });
  });

  it('leaves out what the hook recorded, adds what it missed, and lets the session go on', () => {
    const repo = exampleRepo();
    const { taped, session, pass } = work(repo, { live: true });
    expect(repo.json('import', taped.save())).toMatchObject({ events: 0, knownCalls: CALLS });
    repo.orch('disable');
    pass(5);
    session.read('auth/utils.py');
    repo.orch('enable');
    expect(repo.json('import', taped.save())).toMatchObject({ calls: 1, events: 2 });
    pass(5);
    session.read('auth/models.py');
    expect(repo.events().map(({ seq }) => seq)).toEqual(repo.events().map((_, at) => at + 1));
  });

  it("does not count a forked session's copies of its parent's calls", () => {
    const repo = exampleRepo();
    const { taped } = work(repo);
    const rows = JSON.parse(JSON.stringify(taped.rows).replaceAll('toolu_', 'toolu_01AbCdEfGhIjKl'));
    const fork = rows.map((row) => ({ ...row, sessionId: 'fork' }));
    expect(repo.json('import', taped.save(undefined, rows), taped.save(undefined, fork)).calls).toBe(CALLS);
  });

  it.each([true, false])('never brings back a purged call (recorded live: %s)', (live) => {
    const repo = exampleRepo();
    const path = work(repo, { live }).taped.save();
    repo.orch('import', path);
    expect(repo.orch('purge', repo.events('tool.requested').at(-1).id).status).toBe(0);
    expect(repo.json('import', path).events).toBe(0);
    expect(JSON.stringify(repo.events())).not.toContain('deploy.sh');
  });

  it("takes a subagent's file along with its session's", () => {
    const repo = exampleRepo();
    const { taped, session, pass } = work(repo);
    pass(1);
    session.subagent('a1').read('auth/utils.py');
    const dir = scratch();
    taped.save(join(dir, 'session-1/subagents/agent-a1.jsonl'), taped.rows.splice(-2));
    repo.orch('import', taped.save(join(dir, 'session-1.jsonl')));
    expect(repo.events().filter(({ agent }) => agent === 'a1')).toMatchObject([
      { type: 'subagent.started' },
      { type: 'tool.requested', files: ['auth/utils.py'] },
      { type: 'tool.completed' },
    ]);
  });

  it("with no path finds this project's sessions, from subfolders too, and no neighbour's", () => {
    const repo = exampleRepo();
    repo.env.CLAUDE_CONFIG_DIR = scratch();
    expect(repo.orch('import')).toMatchObject({ status: 0, stdout: expect.stringContaining('no past session') });
    const { taped } = work(repo);
    for (const [at, cwd] of [repo.root, repo.path('auth'), `${repo.root}-fork`].entries()) {
      const rows = taped.rows.map((row) => ({ ...row, cwd, sessionId: `s${at}` }));
      taped.save(join(repo.env.CLAUDE_CONFIG_DIR, 'projects', cwd.replace(/\W/g, '-'), `s${at}.jsonl`), rows);
    }
    expect(repo.json('import', '--dry-run').sessions).toBe(2);
    expect(repo.events()).toEqual([]);
    repo.orch('import');
    const firsts = repo.events('tool.requested').filter(({ seq }) => seq === 4);
    expect(firsts.map(({ session, files }) => `${session} ${files}`).sort()).toEqual([
      's0 auth/routes.py',
      's1 auth/routes.py',
    ]);
  });

  it('splits a long session into segments of about 4 MB', () => {
    const repo = exampleRepo();
    const taped = new Taped(repo);
    for (let call = 0; call < 5000; call++)
      taped.session.call('Read', { file_path: `${'folder/'.repeat(65)}${call}.ts` });
    expect(repo.json('import', taped.save()).calls).toBe(5000);
    const names = readdirSync(repo.project.trace, { recursive: true }).filter((name) => /\d\/\w+\.jsonl$/.test(name));
    const sizes = names.map((name) => statSync(join(repo.project.trace, name)).size);
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThan(4.3e6);
  });
});

describe('bad input', () => {
  it('is counted row by row, and the rest is imported', () => {
    const repo = exampleRepo();
    const { taped } = work(repo);
    const path = taped.save(undefined, [{ type: 'new-kind' }, ...taped.rows, { ...taped.rows[1], timestamp: 'soon' }]);
    appendFileSync(path, '[1]\n\n{"type":"user","mess');
    expect(repo.json('import', path)).toMatchObject({ calls: CALLS, unreadableRows: 3 });
  });

  it('in an archive that is cut short costs only its end', () => {
    const repo = exampleRepo();
    const path = work(repo).taped.save();
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)).subarray(0, -60));
    expect(repo.json('import', `${path}.gz`).unreadableRows).toBeGreaterThan(0);
    expect(callIds(repo).length).toBeGreaterThan(0);
  });

  it.each(['missing.jsonl', 'auth/routes.py', 'auth'])('such as %s exits 2', (path) => {
    const repo = exampleRepo();
    for (const command of ['import', 'backtest']) {
      expect(repo.orch(command, path)).toMatchObject({ status: 2, stderr: expect.stringContaining(path) });
    }
  });
});

it.each([
  ['/home/ada/shop', '/home/ada/shop/src/a.ts', 'src/a.ts'],
  ['/home/ada/shop', '~/shop/src/../a.ts', 'a.ts'],
  ['/home/ada/shop', '/home/ada/shop-old/a.ts', undefined],
  ['/home/ada/shop', '.claude/worktrees/fix/src/a.ts', 'src/a.ts'],
  ['/home/ada/shop/.claude/worktrees/fix', 'src/a.ts', 'src/a.ts'],
  ['/home/ada/shop/.worktrees/fix', '/home/ada/shop/a.ts', 'a.ts'],
  ['C:\\Users\\ada\\shop', 'C:\\Users\\ada\\shop\\src\\a.ts', 'src/a.ts'],
])('for a session begun in %s, %s is %s', (start, path, expected) => {
  expect(new NamesWorkspace(start, [], ['.claude/worktrees']).locate(path, start).path).toBe(expected);
});
