import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pruneJson } from '../../src/platform/prune-json.js';
import { callIds, payload } from '../support/faults.js';
import { Repo } from '../support/repo.js';

describe('a hook payload', () => {
  it('is recorded whatever its encoding, line ends and stray spaces', () => {
    const repo = Repo.create();
    repo.hook(`\ufeff${payload('bom')}\r\n`);
    repo.hook(Buffer.from(`\ufeff${payload('utf16')}`, 'utf16le'));
    repo.hook(payload(' spaces ', { hook_event_name: ' PreToolUse ', tool_name: 'Bash ' }));
    expect(callIds(repo)).toEqual(['bom', 'utf16', 'spaces']);
    expect(repo.events('tool.requested').map(({ command }) => command)).toEqual(['date', 'date', 'date']);
  });

  it('keeps everything around a part that is too deep or too wide', () => {
    const excess = fc.constantFrom('['.repeat(300) + ']'.repeat(300), `[${'0,'.repeat(110_000)}0]`);
    const tricky = fc.string({ unit: fc.constantFrom(...'"\\[]{},a') });
    const property = fc.property(fc.json(), tricky, excess, (json, word, big) => {
      expect(pruneJson(json)).toBe(json);
      const text = JSON.stringify(word);
      const whole = `{"before":${json},"input":{"data":[${big},${text}],"after":${text}},"id":${text}}`;
      const pruned = pruneJson(whole);
      expect(pruned.length).toBeLessThan(whole.length);
      const { before, input, id } = JSON.parse(pruned);
      expect([before, input.after, id]).toEqual([JSON.parse(json), word, word]);
    });
    fc.assert(property, { seed: 3, numRuns: 60 });
  });
});
