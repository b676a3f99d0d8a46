import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseRegistry } from '../../src/engine/settings/parse-registry.js';
import { settingsFrom } from '../../src/engine/settings/settings.js';
import { chosenOptions } from '../../src/features/delegation/defaults.js';
import { fixture } from '../promises/support.js';

const WRITTEN = readFileSync(fixture('release-1/wired/dot-orchestration/hook_registry.json.frozen'), 'utf8');
const { delegation } = JSON.parse(WRITTEN).middleware;

/** Leaves out `enabled: true`, which is the default of every switch and chooses nothing. */
function chosenIn(text: string) {
  const { enabled, ...chosen } = chosenOptions(settingsFrom(parseRegistry(text)));
  expect(enabled).not.toBe(false);
  return chosen;
}

const chosenAfter = (change: object) =>
  chosenIn(JSON.stringify({ middleware: { delegation: { ...delegation, ...change } } }));

const reverseKeys = (_key: string, value: unknown) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

describe("a registry from release 1's init", () => {
  it.each([
    ['as it was written', WRITTEN],
    ['with its keys in another order', JSON.stringify(JSON.parse(WRITTEN, reverseKeys))],
    ['with its keys in upper case', WRITTEN.replace(/"\w+":/g, (key) => key.toUpperCase())],
    ['all in lower case', WRITTEN.toLowerCase()],
  ])('has chosen nothing for delegation %s', (_, text) => {
    expect(chosenIn(text)).toEqual({});
  });

  it.each([{ mode: 'advise' }, { preset: 'eager' }, { cooldownMinutes: 6 }, { restAfterRefusals: 0 }])(
    'keeps only the changed value %j',
    (change) => {
      expect(chosenAfter(change)).toEqual(change);
    },
  );

  it.each([
    ['changed', delegation.rules.with(1, { pattern: 'exploration', minNewTokens: 6001 })],
    ['removed', delegation.rules.slice(1)],
    ['added', [...delegation.rules, { pattern: 'debugging' }]],
  ])('keeps all its rules once one is %s', (_, rules) => {
    expect(chosenAfter({ rules })).toEqual({ rules });
  });
});
