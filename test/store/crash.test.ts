import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { callIds, deliver, expectSound, killedAt, payload, SESSION } from '../support/faults.js';
import { Repo } from '../support/repo.js';

/** Each is set up afresh before every kill. */
const SITUATIONS: Record<string, (repo: Repo) => void> = {
  'extending a segment': () => {},
  'beginning a segment': (repo) => repo.git('add', '-A'),
  'rebuilding a lost cache': (repo) => rmSync(join(repo.project.cache, 'sessions'), { recursive: true }),
};

/** For each step: how much of a write lands (1 is all but its last byte), and which hook comes next. */
const fates = fc.infiniteStream(
  fc.record({
    tear: fc.oneof(
      fc.constant(1),
      fc.integer({ min: 1, max: 99 }).map((percent) => percent / 100),
    ),
    next: fc.constantFrom('same session', 'other session', 'same payload'),
  }),
);

describe('a hook killed at each of its file-system steps', () => {
  it.each(Object.entries(SITUATIONS))('is healed by the next one when %s', (_, prepare) => {
    const property = fc.property(fates, (stream) => {
      const repo = Repo.create();
      const acknowledged: string[] = [];
      const record = (id: string, fields = {}) => {
        expect(deliver(repo, payload(id, fields))).toBe('');
        acknowledged.push(id);
      };
      const survived = new Set<boolean>();
      for (let step = 1, killed = true; killed; step++) {
        const { tear, next } = stream.next().value;
        record(`before-${step}`);
        prepare(repo);
        // With no PreToolUse before it, this writes two events at once.
        const victim = { hook_event_name: 'PostToolUse' };
        killed = killedAt(repo, payload(`victim-${step}`, victim), step, tear);
        if (next === 'same payload') record(`victim-${step}`, victim);
        if (next === 'other session') record(`other-${step}`, { session_id: 'other' });
        record(`after-${step}`);

        expectSound(repo, SESSION, `step ${step}, tear ${tear}, then ${next}`);
        const ids = callIds(repo);
        expect(ids).toEqual(expect.arrayContaining(acknowledged));
        expect(new Set(ids).size).toBe(ids.length);
        if (killed && next !== 'same payload') survived.add(ids.includes(`victim-${step}`));
      }
      // Kills fell on both sides of the append.
      expect(survived.size).toBe(2);
      expect(repo.quickSession().stop().notice).toBe('');
    });
    fc.assert(property, { seed: 20_261_225, numRuns: 1, endOnFailure: true });
  });

  it('is healed by the next one when storing a preference', () => {
    const repo = Repo.create();
    for (let step = 1, killed = true; killed; step++) {
      const session = repo.quickSession(`asked-${step}`);
      session.start();
      for (const name of 'abcdefg') session.call('Read', { file_path: repo.path(`auth/${name}.py`) });
      const questions = [{ question: 'Delegate?', header: 'orch' }];
      const call = { session_id: session.id, tool_name: 'AskUserQuestion', tool_input: { questions } };
      deliver(repo, payload('ask', call));
      const tool_response = { questions, answers: { 'Delegate?': 'Never' } };
      killed = killedAt(repo, payload('ask', { ...call, hook_event_name: 'PostToolUse', tool_response }), step);
      session.shell('date');
      session.stop();

      expectSound(repo, session.id, `step ${step}`);
      const stored = repo.events('preference.chosen').length > 0;
      expect(stored || repo.events('suggestion.answered').length === 0).toBe(true);
      if (stored) return;
    }
    expect.unreachable('the preference was never stored');
  });
});
