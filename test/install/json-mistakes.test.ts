import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../src/platform/errors.js';
import { parseJsonObject } from '../../src/platform/jsonc.js';

/** Each stands on line 3, with a sound line after it. */
const MISTAKES = [
  ['"a": 1', 'a comma is missing'],
  ['"a": "x" // why', 'a comma is missing'],
  ['"a": ["x" "y"],', 'a comma is missing'],
  ["'a': 1,", 'not single quotes'],
  ['"a": \'x y\',', 'not single quotes'],
  ['“a”: 1,', 'smart quotes'],
  ['"a": "x”,', 'smart quote'],
  ['"a": "ACME-\\d+",', 'backslash'],
  ['"a": "C:\\users",', 'backslash'],
  ['"a": "C:\\",', 'backslash'],
  ['a: 1,', 'the key a needs double quotes'],
  ['"a": hunter2,', 'a text value needs double quotes'],
  ['"a": True,', 'in lower case'],
  ['"a": "say "hi" now",', 'a quote inside a string'],
  ['"a": "x,', 'closing quote'],
  ['"a": "x\ty",', 'a tab'],
  ['"a" 1,', 'a colon is missing'],
  ['"a" = 1,', 'not by ='],
  ['"a": 1;', 'not semicolons'],
  ['"a": ,', 'a value is missing'],
  ['"a": 1,,', 'stray comma'],
  ['"a": 1.2.3,', 'a number is malformed'],
  ['"a": 010,', 'a number is malformed'],
  ['"a": 5m,', 'a number is malformed'],
  ['"a": [1},', 'a closing ] is missing'],
  ['# note', 'starts with //'],
  ['...', 'dots of an example'],
  ['/* note', 'closing */'],
  ['\u00a0"a": 1,', 'U+00A0'],
  ['<<<<<<< HEAD\n"a": 1,\n=======\n"a": 2,\n>>>>>>> theirs', 'merge conflict markers'],
];

it.each(MISTAKES)('names the line and the cause of %j', (line, cause) => {
  for (const eol of ['\n', '\r\n']) {
    const parse = () =>
      parseJsonObject(`{\n  "first": 0,\n${line}\n\n  "last": 0\n}\n`.replaceAll('\n', eol), 'f.json');
    expect(parse).toThrow(/^f\.json:3: (?!.*hunter2)/);
    expect(parse).toThrow(cause);
  }
});

it.each([
  ['{\n  "a": 1\n\n', 'f.json:2: a closing } is missing'],
  ['{\n  "a": 1\n}\n}\n', 'f.json:4: text follows the end'],
  ['"a": 1\n', 'f.json:1: the opening { is missing'],
  ['```json\n{}\n```\n', 'f.json:1: the file holds a Markdown code fence'],
  ['{\0}\0', 'f.json:1: the file holds zero bytes'],
])('names what is wrong with the whole of %j', (text, message) => {
  expect(() => parseJsonObject(text, 'f.json')).toThrow(message);
});

it('reads any run of tokens, or refuses it as bad input', () => {
  const token = fc.constantFrom(...'{}[],:"\'\\/*\n a1-', '"a"', '//');
  const property = fc.property(fc.array(token), (tokens) => {
    try {
      expect(parseJsonObject(tokens.join(''), 'f.json')).toBeTypeOf('object');
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
