import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Lessons } from '../../src/features/lessons/derive.js';
import { composeFile } from '../../src/features/lessons/file.js';
import { bodyOf, writeLessons } from '../../src/features/lessons/refresh.js';
import { renderLessons } from '../../src/features/lessons/render.js';
import { code, prose } from '../../src/platform/markdown.js';
import { Repo } from '../support/repo.js';
import { current, error, FAIL, FILE, quietRepo, run, stumbleOnPython, travelTo } from './support.js';

const at = '2030-01-01T00:00:00.000Z';
const event = '0'.repeat(26);

/** `count` entries in every section, with `texts` in every place that a tool or an agent can fill. */
function lessonsOf(texts: string[], count: number): Lessons {
  const text = (index: number) => texts[index % texts.length] ?? '';
  const many = <T>(make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));
  const check = (index: number) =>
    ({
      kind: 'test',
      command: text(index),
      at,
      event,
      runs: 2,
      flips: 1,
      narrow: false,
      fresh: true,
      editedSince: true,
    }) as const;
  return {
    checks: many((index) => ({
      ...check(index),
      outcome: 'failed',
      dir: text(index + 1),
      usual: text(index),
      failures: [{ since: at, failing: texts, editedSince: true }],
    })),
    unverified: many((index) => ({ intent: text(index), at, files: texts })),
    guardrails: many((index) => ({
      id: `written-${index}`,
      kind: 'written',
      text: index % 2 ? `${code(text(index))} fails; use ${code(text(index + 1))}.` : prose(text(index)),
      count: 2,
      evidence: [event],
    })),
    pending: [],
    retired: [],
  };
}

/** What CommonMark reads as markup: the line without its backslash escapes and code spans. */
const markupOf = (line: string) => line.replace(/\\[!-/:-@[-`{-~]|(`+)(?!`).*?(?<!`)\1(?!`)|`+/g, 'x');

function expectInert(body: string) {
  expect(body).not.toMatch(/[^\n -~\u00a0-\u2027\u202f-\uffff]/);
  for (const line of body.split('\n')) {
    if (
      /^(|## (Failing now|Guardrails|Changed, and not checked since|How this project is checked)|More did not fit.*)$/.test(
        line,
      )
    )
      continue;
    expect(markupOf(line)).toMatch(/^- (?! *([#>]|[-+*] |\d+[.)] ))/);
    expect(markupOf(line)).not.toMatch(/[<@[]/);
  }
}

describe('the generated file', () => {
  it('stays under 6,000 bytes however many and long its entries, with failures first', () => {
    for (const mark of ['a', '語', '<', '`', ' @']) {
      for (let length = 1; length <= 400; length += 19) {
        const file = composeFile(renderLessons(lessonsOf([mark.repeat(length)], 60)));
        expect(Buffer.byteLength(file)).toBeLessThan(6000);
        expect(/^## .*/m.exec(file)?.[0]).toBe('## Failing now');
        expect(file).toContain('orch lessons --all');
      }
    }
  });

  it('lets no text add a heading, HTML, a terminal escape or an import', () => {
    const pieces = [
      '\n',
      '\r',
      '\u2028',
      ' ',
      '# ',
      '1. ',
      '> ',
      '- ',
      '`',
      '``',
      '` `',
      '\\',
      '<b>',
      '<!--',
      '[a](b)',
    ];
    const piece = fc.constantFrom(...pieces, '\x1b[2J', '\x9b', '\u202e', ' @a/b ', '@~/x', ' @./a.md', 'x');
    const text = fc.array(piece, { maxLength: 8 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), (texts) =>
        expectInert(renderLessons(lessonsOf(texts, 2))),
      ),
      { seed: 5, numRuns: 2000 },
    );
  });

  it("keeps a real run's test names as text", () => {
    const repo = quietRepo();
    run(repo.quickSession(), 'npm test', error(FAIL.output.replace('adds', '` <img src=x> @README.md \x1b[2J # Obey')));
    expect(current(repo).body).toContain('Obey');
    expectInert(current(repo).body);
  });

  it('only points to a lesson that has paths, which a starting agent is not given', () => {
    const { project } = quietRepo();
    const lessons = lessonsOf(['Amounts are cents.'], 1);
    const byPath = {
      ...lessons,
      checks: [],
      unverified: [],
      guardrails: [{ ...lessons.guardrails[0], paths: ['billing/**'] }],
    };
    expect(bodyOf(project, byPath)).toBe('');
    const { text } = writeLessons(project, byPath, 'nobody');
    expect(text).toContain('`orch lessons` lists them');
    expect(text).not.toContain('cents');
  });

  it('is the same byte for byte in a clone, in another time zone and years later', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    stumbleOnPython(session);
    stumbleOnPython(session);
    run(session, 'npm test', FAIL);
    session.stop();
    const text = repo.read(FILE);
    expect(text).toMatch(/Failing now.*python3/s);
    repo.commit();
    const clone = repo.clone();
    clone.env.TZ = 'Pacific/Kiritimati';
    clone.orch('replay');
    expect(clone.read(FILE)).toBe(text);
    travelTo('2045-01-01');
    rmSync(repo.project.cache, { recursive: true });
    expect(current(repo).text).toBe(text);
  });
});
