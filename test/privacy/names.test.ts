import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK, maskName } from '../../src/analysis/secrets/mask.js';
import { BASE62, drawn, joined, SEED, TOKENS } from './fakes.js';

describe('maskName', () => {
  it.each([
    'src/auth/password=reset.ts',
    'src/task-scheduler-with-a-very-long-descriptive-name.ts',
    'assets/logo@2x.png',
    'patches/@scope+pkg@1.2.3.patch',
    'mcp__github__create_pull_request',
    'some-model@20240620',
    '123e4567-e89b-12d3-a456-426614174000',
    '',
  ])('leaves %j as it is', (name) => {
    expect(maskName(name)).toBe(name);
  });

  it("leaves a host's random ids as they are", () => {
    const ids = joined(fc.constantFrom('toolu_01', 'call_'), drawn(BASE62, 24));
    fc.assert(
      fc.property(ids, (id) => maskName(id) === id),
      { seed: SEED, numRuns: 500 },
    );
  });

  it.each(Object.entries(TOKENS))('masks a %s token by its shape alone', (_, tokens) => {
    fc.assert(
      fc.property(tokens, (token) => maskName(`keys/${token}`) === `keys/${MASK}`),
      { seed: SEED, numRuns: 30 },
    );
  });

  it("masks addresses and the project's patterns", () => {
    expect(maskName('acme/ada@example.com/a.json', { patterns: [/acme/g] })).toBe(`${MASK}/${MASK}/a.json`);
  });
});
