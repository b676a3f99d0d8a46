import { ulid } from 'ulid';
import { expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/index.js';
import { isLarge } from '../../src/store/index.js';
import { encodeLines } from '../../src/store/segments/line.js';
import { Repo } from '../support/repo.js';

const VIEW = '.orchestration/agent_trace/agent_trace.jsonl';

it('replays a large ledger in two threads as the library does in one', () => {
  const repo = Repo.create();
  for (let n = 0; n < 120; n++) {
    const event = { v: 1, id: ulid(), type: 'turn.started', at: '2026-01-01T00:00:00.000Z', session: `s${n}`, seq: 1 };
    const { text } = encodeLines([event]);
    repo.write(
      `.orchestration/agent_trace/2026-01/${event.id}.jsonl`,
      n === 7 ? text.replace('started', 'ended') : text,
    );
  }
  expect(isLarge(repo.project)).toBe(true);
  expect(repo.orch('replay', '--check').status).toBe(1);
  const replayed = repo.json('replay');
  const view = repo.read(VIEW);
  expect(replayed).toMatchObject({ events: 120, problems: [{ kind: 'altered' }] });
  expect(view.trimEnd().split('\n')).toHaveLength(120);
  expect(replayed).toMatchObject(openProject(repo.root).replay());
  expect(repo.read(VIEW)).toBe(view);
});
