import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';

it("opens the project's own ledger of format 1, whole, and gives its lessons again", () => {
  const repo = new Repo(scratch());
  cpSync(new URL('../../.orchestration', import.meta.url), repo.path('.orchestration'), { recursive: true });
  const lessons = repo.read('.orchestration/lessons/CLAUDE.md');
  expect(repo.json('verify')).toMatchObject({ ok: true, events: 62, problems: [] });
  expect(repo.json('replay')).toMatchObject({ events: 62, sessions: 2, preferences: { exploration: 'always' } });
  expect(repo.read('.orchestration/lessons/CLAUDE.md')).toBe(lessons);
  expect(repo.json('intent', 'list')).toMatchObject([{ id: 'AUTH-1', status: 'pending' }]);
  expect(repo.json('stats')).toMatchObject({ calls: 22, suggestions: { made: 1 } });
});
