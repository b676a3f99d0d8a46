import { describe, expect, it } from 'vitest';
import { parseRegistry } from '../../src/engine/settings/parse-registry.js';
import { decode } from '../../src/platform/text.js';

const REGISTRY = { privacy: { commands: 'program', patterns: ['café'] }, ledger: { rescue: false } };
const TEXT = JSON.stringify(REGISTRY, null, 2);

describe('hook_registry.json as people save it', () => {
  it.each([
    ['a byte order mark and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['a comment and a trailing comma', Buffer.from(`// ours\n${TEXT.replace('false', 'false,')}`)],
    [
      'other letter case, spaces and a quoted boolean',
      Buffer.from(TEXT.replace('privacy', 'Privacy').replace('program', ' PROGRAM ').replace('false', '"no"')),
    ],
  ])('means the same with %s', (_, bytes) => {
    expect(parseRegistry(decode(bytes))).toEqual(REGISTRY);
  });

  it.each([
    ['a repeated key', '{ "privacy": { "patterns": ["a"] },\n"privacy": {} }', ':2: "privacy" is given twice'],
    [
      'a word boundary with one backslash',
      String.raw`{ "privacy": { "patterns": ["\bACME"] } }`,
      String.raw`write \\b`,
    ],
    ['a pattern saved in a legacy encoding', decode(Buffer.from(TEXT, 'latin1')), 'save the file as UTF-8'],
    ['a misspelled key', '{ "privacy": { "pattern": ["a"] } }', '"privacy.pattern" is not a setting'],
  ])('is refused for %s, which would silently switch masking off', (_, text, message) => {
    expect(() => parseRegistry(text)).toThrow(message);
  });
});
