import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK, MAX_TEXT_CHARS, maskName, maskText } from '../../src/analysis/secrets/mask.js';
import { BASE62, BASE64, drawn, joined, keyLine, one, SEED, TOKENS } from './fakes.js';
import { PASSWORD_PLACES } from './places.js';

const options = { root: '/srv/shop', home: '/home/ada', patterns: [/acme-\d+/g] };
const FRAGMENTS = [
  ...' \n\t"\'`\\/=:;|&@$(){}<>-_.,?#~…İ😀\ud800',
  ...[
    'token',
    'PASSWORD=',
    '--secret ',
    'mysql -p',
    'curl -u ',
    'echo ',
    ' | sudo -S',
    'Cookie: ',
    'https://',
    'a.com',
  ],
  ...['/srv/shop', '/home/', '/opt/a', 'C:\\', '-Users-', 'eyJ', 'sk-', 'acme-1', 'a', 'Z9', MASK, keyLine('BEGIN')],
];
const noise = fc.oneof(
  fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 40, size: 'max' }),
  fc.string({ unit: 'binary' }),
);
const surroundings = fc.constantFrom('§', 'cd app && §', 'set -e\n§\necho done', 'time § 2>&1 | tail -5', '( § )');

function within(outer: string, inner: string): string {
  return outer.split('§').join(inner);
}

function showsPartOf(secret: string, text: string): boolean {
  return [...secret.slice(5)].some((_, at) => text.includes(secret.slice(at, at + 6)));
}

describe('masking', () => {
  it('leaves no part of a password, wherever its command stands', () => {
    const passwords = joined(drawn(BASE62, 6), drawn(`${BASE62}!*+._-^~`, 6));
    fc.assert(
      fc.property(passwords, fc.constantFrom(...PASSWORD_PLACES), surroundings, (password, place, outer) => {
        expect(showsPartOf(password, maskText(within(outer, within(place, password)), options))).toBe(false);
      }),
      { seed: SEED, numRuns: 2000 },
    );
  });

  it('leaves no part of a known token, whatever text is around it', () => {
    fc.assert(
      fc.property(fc.oneof(...Object.values(TOKENS)), noise, noise, (token, before, after) => {
        expect(showsPartOf(token.slice(12), maskText(`${before} ${token} ${after}`, options))).toBe(false);
      }),
      { seed: SEED, numRuns: 1000 },
    );
  });

  it.each([
    ['base62', drawn(BASE62, 32)],
    ['base64', drawn(BASE64, 40)],
  ])('catches 99 in 100 bare %s keys', (_, keys) => {
    const missed = fc.sample(keys, { seed: SEED, numRuns: 1000 }).filter((key) => maskText(key) !== MASK);
    expect(missed.length).toBeLessThanOrEqual(10);
  });

  it.each([
    ['maskText', maskText],
    ['maskName', maskName],
  ])('by %s never throws, and changes nothing the second time', (_, mask) => {
    fc.assert(
      fc.property(noise, (text) => {
        // The frame would be lost if a fault had been caught and the whole text masked.
        const once = mask(`ok\n${text}`, options);
        expect(once.startsWith('ok\n')).toBe(true);
        expect(mask(once, options)).toBe(once);
      }),
      { seed: SEED, numRuns: 3000 },
    );
  });
});

describe('long text', () => {
  it.each(FRAGMENTS)('of nothing but %j comes back within the limit, and settled', (fragment) => {
    for (const text of [fragment.repeat(MAX_TEXT_CHARS / fragment.length), `${fragment} `.repeat(100_000)]) {
      const once = maskText(text, options);
      expect(once.length).toBeLessThanOrEqual(MAX_TEXT_CHARS);
      expect(maskText(once, options)).toBe(once);
    }
  });

  it('is cut between words, and says so', () => {
    expect(maskText('word '.repeat(5000))).toMatch(/^(?:word ){1600,}…$/);
  });

  it.each([
    one(TOKENS.GitHub as fc.Arbitrary<string>).replace(/_.{6}/, '_hidden'),
    'PASSWORD="hidden hidden hidden"',
    `https:${'//'}me:hidden@example.com`,
    'echo hidden | docker login -u me --password-stdin',
    '<password>hidden hidden hidden</password>',
    'hidden by the project',
    `${keyLine('BEGIN')}\nhidden\nhidden`,
  ])('shows no part of secret %#, wherever the cut falls', (secret) => {
    for (let start = MAX_TEXT_CHARS - 90; start < MAX_TEXT_CHARS; start += 2) {
      const text = `${'ls\n'.padStart(start)}${secret}\n${'ls\n'.repeat(100)}`;
      expect(maskText(text, { patterns: [/hidden by the project/g] })).not.toContain('hid');
    }
  });
});
