import { rmSync } from 'node:fs';
import { ulid } from 'ulid';
import { describe, expect, it, vi } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { FILE, PYTHON_LESSON, stumbleOnPython } from '../lessons/support.js';
import { Repo } from '../support/repo.js';
import { lastRoute, startServer, wiredSession } from './support.js';

const WRITTEN = 'Run the migrations first.';

/** A project with a written lesson, a derived one, and more ledger than a hook reads while an agent waits. */
function team() {
  const repo = Repo.create();
  repo.orch('lessons', 'add', WRITTEN);
  for (const id of ['one', 'two']) stumbleOnPython(repo.quickSession(id));
  const turn = { v: 1, type: 'turn.started', at: '2020-01-01T00:00:00.000Z', session: 'old' };
  const turns = Array.from({ length: 8000 }, (_, n) => ({ ...turn, id: ulid(undefined, Math.random), seq: n + 1 }));
  repo.write(`.orchestration/agent_trace/2020-01/${ulid()}.jsonl`, encodeLines(turns).text);
  repo.commit();
  return repo;
}

describe('the first session in a fresh clone of a large ledger', () => {
  const prompt = (session) => session.send('UserPromptSubmit', { prompt: 'go on' }).context;

  it('starts on the written lessons, and is told the derived ones once the server has read the rest', async () => {
    const origin = team();
    const repo = origin.clone();
    repo.write('.claude/settings.local.json', origin.read('.claude/settings.local.json'));
    const session = wiredSession(repo);
    const { context } = session.send('SessionStart', { source: 'startup' });
    expect([context.includes(WRITTEN), context.includes(PYTHON_LESSON)]).toEqual([true, false]);
    await startServer(repo);
    await vi.waitFor(() => expect(repo.read(FILE)).toContain(PYTHON_LESSON), { timeout: 60_000 });
    expect(prompt(session)).toContain(PYTHON_LESSON);
    session.search('x');
    expect([prompt(session), lastRoute(repo)]).toEqual(['', 'server']);
  });

  it('is told them after its first turn when there is no server', () => {
    const session = team().clone().quickSession();
    session.start();
    expect(session.shell('date').context).toBe('');
    session.stop();
    expect(prompt(session)).toContain(PYTHON_LESSON);
  });
});

it('a start on a large ledger whose caches are gone is told what it would have been', () => {
  const repo = team();
  repo.quickSession('last').stop();
  const told = (id: string) => repo.quickSession(id).send('SessionStart', { source: 'startup' }).context;
  const warm = told('warm');
  rmSync(repo.project.cache, { recursive: true });
  expect(warm).toContain(PYTHON_LESSON);
  expect(told('cold')).toBe(warm);
});
