import { check, format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { BYLINE, markOf } from '../../src/features/lessons/file.js';
import { refreshLessons } from '../../src/features/lessons/refresh.js';
import type { Repo } from '../support/repo.js';
import { current, error, FAIL, FILE, NOTES, PASS, quietRepo, run, stumbleOnPython } from './support.js';

const LESSON =
  'Recieve *all* of __init__ & snake_case, then <wait> for [1] | ask @team to look it over, every single time.';
const NOTED = `Setup
-----
* Use _pnpm_, and __never__ npm, whatever any of the older pages at https://example.invalid/wiki may tell you.
* Keep it seperate.

A paragraph that is
wrapped by hand.

1. One
1. Two

a|b
-|-
1|2

~~~sh
make   all
~~~

***
Soon *deleted*, and long enough that a formatter with a narrow page has to wrap it more than once.
`;

const GLOB =
  "The shell rejects a glob that matches nothing: quote patterns that are meant for a program, as in `--include='*.ext'`.";

type Tool = (text: string) => string | Promise<string>;

const prettier =
  (options: object): Tool =>
  (text) =>
    format(text, { parser: 'markdown', ...options });
const withoutSwitches = (text: string) => text.replace(/^<!--.*-->\n/gm, '');

/** The file as release 1 wrote it, which asked no tool to pass over it. */
function asRelease1(text: string) {
  const body = withoutSwitches(text).replace(/\n\n\[\/\/\].*\n$/, '');
  return `${body}\n\n[//]: # (orch wrote the lines ${body.split('\n').filter(Boolean).map(markOf).join('')})\n`;
}

const TOOLS: [string, Tool][] = [
  ['prettier', prettier({})],
  ['prettier, wrapping', prettier({ proseWrap: 'always', printWidth: 40, singleQuote: true })],
  ['prettier, unwrapping, with CRLF', prettier({ proseWrap: 'never', endOfLine: 'crlf', useTabs: true })],
  [
    'other bullets and escapes',
    (text) =>
      text
        .replace(/^[-*] /gm, '+   ')
        .replaceAll('e_c', 'e\\_c')
        .replaceAll('&#60;', '\\<')
        .replace(/: # \((.*)\)/, ': <#> "$1"'),
  ],
  ['a linter that drops the footer', (text) => text.replace(/^\[\/\/\].*\n/m, '')],
  ['a spell fixer', (text) => text.replace(/(?<=ec)ie(?=ve)/g, 'ei').replaceAll('seperate', 'separate')],
  ['an editor', (text) => `\ufeff${text.trimEnd().replaceAll('\n', ' \r\n')}`],
];
const CASES = TOOLS.flatMap(([name, tool]): [string, Tool, (text: string) => string][] => [
  [name, tool, (text) => text],
  [`${name}, on a file of release 1`, tool, asRelease1],
]);

function busyRepo() {
  const repo = quietRepo({ [NOTES]: NOTED });
  const session = repo.quickSession();
  repo.orch('lessons', 'add', LESSON);
  stumbleOnPython(session);
  stumbleOnPython(session);
  run(session, 'npm test', error(FAIL.output.replace('adds', 'recieves a long `name` that has to be wrapped')));
  run(session, 'npx tsc');
  session.stop();
  return { repo, session };
}

async function apply(repo: Repo, tool: Tool) {
  for (const file of [FILE, NOTES]) repo.write(file, await tool(repo.read(file)));
}

describe('reformatted lessons', () => {
  it.each(CASES)('stay current, then follow the ledger, and leave the notes alone: %s', async (_, tool, layout) => {
    const { repo, session } = busyRepo();
    repo.write(FILE, layout(repo.read(FILE)));
    await apply(repo, tool);
    const notes = repo.read(NOTES);
    if (repo.read(FILE).includes('[//]')) expect(current(repo).found).toBe('current');
    stumbleOnPython(session);
    run(session, 'npm test', PASS);
    session.stop();
    expect(repo.read(FILE)).toContain('Tests: `npm test`');
    expect(repo.read(FILE)).not.toContain('has failed');
    refreshLessons(repo.store, 'person');
    expect(repo.read(NOTES)).toBe(notes);
  });

  it('do not bring back a deleted note or a retired lesson', async () => {
    const { repo } = busyRepo();
    repo.write(FILE, withoutSwitches(repo.read(FILE)));
    await apply(repo, prettier({ proseWrap: 'always', printWidth: 40 }));
    repo.write(NOTES, 'All new.\n');
    repo.orch('lessons', 'retire', 'written');
    expect(repo.read(NOTES)).toBe('All new.\n');
    expect(repo.read(FILE)).not.toMatch(/deleted|snake/);
  });

  it.each([
    ['below an item', 'UTC.*\n', '$&Ask Kim first.\n', 'Ask Kim first.'],
    ['after an item', '(use `python3`.*)\n', '$1 Ask Kim first.\n', 'Ask Kim first.'],
    ['as an item', '## Guardrails\n\n', '$&- `make` fails here; use `just`.\n', '- `make` fails here; use `just`.'],
    ['beside a note like it', 'seperate.\n', '$&* Keep it seperated.\n', '- Keep it seperated.'],
    ['in a lesson', 'every single time', 'only on Fridays', 'only on Fridays'],
    ['in a command', 'use `python3`', 'use `uv run python`', 'uv run python'],
    ['in a note', '__ npm', '__ npx', 'npx'],
    ['in code', 'make {3}all', '$&\nmake install', 'make install'],
  ])('keep what was typed %s', async (_, place, replacement, kept) => {
    const { repo } = busyRepo();
    repo.write(FILE, asRelease1(repo.read(FILE)).replace(new RegExp(place), replacement));
    await apply(repo, prettier({ proseWrap: 'always' }));
    const notes = repo.read(NOTES);
    refreshLessons(repo.store, 'person');
    const moved = repo.read(NOTES).slice(notes.length).replace(/\s+/g, ' ').trim();
    expect(moved).toContain(kept);
    if (kept.endsWith('.')) expect(moved).toBe(kept);
    expect(moved).not.toMatch(/has failed|Generated|Setup/);
  });

  it('pass replay --check when tracked, and fail it once they are behind', async () => {
    const { repo, session } = busyRepo();
    repo.write(FILE, asRelease1(repo.read(FILE)));
    await apply(repo, prettier({ proseWrap: 'always' }));
    repo.commit();
    expect(repo.clone().orch('replay', '--check').status).toBe(0);
    run(session, 'npm test', PASS);
    expect(repo.orch('replay', '--check').status).toBe(1);
  });
});

describe('a file of an earlier release', () => {
  function earlier(repo: Repo, day: string) {
    const ending = ({ id, count, evidence }) => `(${id}, ${count}x, event ${evidence.at(-1)})`;
    const lines = current(repo).lessons.guardrails.map(
      (one) => `- ${one.text.includes('glob') ? GLOB : one.text} ${ending(one)}`,
    );
    const checks = [
      `- \`npm run lint\` passed on ${day} (4 tests)`,
      `- \`go vet\` gave no clear outcome (unknown) on ${day}`,
    ];
    const parts = ['# Lessons', BYLINE, '## Guardrails', lines.join('\n'), '## Checks', checks.join('\n')];
    return asRelease1(`${parts.join('\n\n')}\n\n[//]\n`);
  }

  it.each<[string, Tool]>([['as it was', (text) => text], ...TOOLS])(
    'is outdated and not typed: %s',
    async (_, tool) => {
      const { repo, session } = busyRepo();
      for (const _ of [1, 2]) run(session, 'cat app/[id].ts', error('(eval):1: no matches found: app/[id].ts'));
      const [ours, theirs] = [await tool(earlier(repo, '2030-01-01')), await tool(earlier(repo, '2030-01-02'))];
      for (const text of [ours, `<<<<<<< HEAD\n${ours}\n=======\n${current(repo).text}>>>>>>> a\n`, theirs]) {
        repo.write(FILE, text);
        expect(refreshLessons(repo.store, 'person')).toMatchObject({ found: 'behind', written: true });
      }
      expect(repo.read(NOTES)).toBe(NOTED);
    },
  );
});

it.each(TOOLS)('takes no learned line that has since retired for typed text: %s', async (_, tool) => {
  const { repo, session } = busyRepo();
  run(session, 'npm run lint');
  refreshLessons(repo.store, 'person');
  repo.write(FILE, await tool(withoutSwitches(repo.read(FILE))));
  run(session, 'python tool.py');
  run(session, 'npm run lint:ci');
  expect(current(repo).found).toBe('behind');
});

it('writes what prettier accepts, whatever its wrapping and the notes', async () => {
  const { repo } = busyRepo();
  repo.write(NOTES, `${NOTED}\n<!-- prettier-ignore-end -->\n\n*  last\n`);
  const empty = quietRepo();
  for (const text of [current(repo).text, current(empty).text])
    for (const proseWrap of ['preserve', 'always', 'never'] as const)
      expect(await check(text, { parser: 'markdown', proseWrap })).toBe(true);
});
