import type { JSONPath } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { JsonEdit } from '../../src/hosts/install/json-edit.js';

function removed(text: string, path: JSONPath) {
  const file = new JsonEdit(text, 'settings.json');
  file.set(path, undefined);
  return file;
}

const LAYOUTS: Record<string, (entries: string[]) => string> = {
  minified: (entries) => entries.join(','),
  spaced: (entries) => entries.join(', '),
  padded: (entries) => ` ${entries.join(', ')} `,
  'minified with a trailing comma': (entries) => `${entries.join(',')},`,
  'one to a line': (entries) => `\n  ${entries.join(',\n  ')}\n`,
  'one to a line with CRLF, tabs and a trailing comma': (entries) => `\r\n\t${entries.join(',\r\n\t')},\r\n`,
};

const COMMENTED: Record<string, (entries: string[]) => string> = {
  'block comments': (entries) => entries.map((entry) => `/* a, */${entry}/* b] */`).join(','),
  'line comments after the commas': (entries) => entries.map((entry) => `${entry}, // c,\n`).join(''),
  'line comments before the commas': (entries) => entries.map((entry) => `// d\n${entry} // e\n`).join(','),
};

describe.each([
  { kind: 'item', open: '[', close: ']', entry: (name: string) => `"${name}"` },
  { kind: 'property', open: '{', close: '}', entry: (name: string) => `"${name}":[1,2]` },
])('removing the first, middle, last or only $kind', ({ kind, open, close, entry }) => {
  function removals(layout: (entries: string[]) => string) {
    const fileOf = (names: string[]) => `{"in":${open}${names.length ? layout(names.map(entry)) : ''}${close},"z":0}`;
    return [['a', 'b', 'c'], ['a']].flatMap((names) =>
      names.map((name, at) => ({
        before: fileOf(names),
        after: removed(fileOf(names), ['in', kind === 'item' ? at : name]),
        expected: new JsonEdit(fileOf(names.toSpliced(at, 1)), 'expected'),
      })),
    );
  }

  it.each(Object.entries(LAYOUTS))('keeps the layout: %s', (_, layout) => {
    for (const { after, expected } of removals(layout)) expect(after.text).toBe(expected.text);
  });

  it.each(Object.entries(COMMENTED))('keeps %s', (_, layout) => {
    const commentsOf = (text: string) => text.match(/\/\*.*?\*\/|\/\/.*/g);
    for (const { before, after, expected } of removals(layout)) {
      expect(after.get([])).toEqual(expected.get([]));
      expect(commentsOf(after.text)).toEqual(commentsOf(before));
    }
  });
});

it('removing what is not there changes nothing', () => {
  expect(removed('{"in":[1]}', ['in', 1]).text).toBe('{"in":[1]}');
  expect(removed('{}', ['in', 'a']).text).toBe('{}');
});

it.each(['{"in":["theirs"],"in":["ours"]}', '{"in":[],"in":["ours"]}'])('refuses to remove from %s', (text) => {
  expect(() => removed(text, ['in', 0])).toThrow('a key of "in.0" is there twice');
});
